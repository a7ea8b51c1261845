package dev.steppe.cli.client.job;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.job.ScalingPolicyView.ScalingPolicyStub;
import dev.steppe.wire.json.WireJson;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe scaling}. */
@Command(
    name = "scaling",
    description = "See jobs' scaling blocks, as an autoscaler does.",
    subcommands = ScalingCommand.Policy.class)
public final class ScalingCommand {
  private static String describe(Map<String, String> target) {
    return Stream.of("Namespace", "Job", "Group", "Task")
        .filter(target::containsKey)
        .map(part -> part + ":" + target.get(part))
        .collect(Collectors.joining(","));
  }

  @Command(
      name = "policy",
      description = "See jobs' scaling blocks.",
      subcommands = {Listing.class, Info.class})
  static final class Policy {}

  @Command(name = "list", description = "List scaling policies.")
  static final class Listing extends ReadCommand {
    @Option(names = "-job", paramLabel = "JOB", description = "Only those of this job.")
    String job = "";

    @Option(
        names = "-type",
        paramLabel = "TYPE",
        description = "Only those whose type starts so: horizontal or vertical.")
    String type = "";

    @Override
    protected int run() {
      return show(
          api.jobs().scalingPolicies(job, type),
          all ->
              Table.of(all)
                  .column("ID", each -> screen.id(each.id()))
                  .column("Enabled", ScalingPolicyStub::enabled)
                  .column("Type", ScalingPolicyStub::type)
                  .column("Target", each -> describe(each.target()))
                  .print(screen, "No scaling policies."));
    }
  }

  @Command(name = "info", description = "Show a scaling policy.")
  static final class Info extends ReadCommand {
    @Parameters(paramLabel = "POLICY", description = "Its ID, or the start of it.")
    String prefix = "";

    @Override
    protected int run() {
      String id =
          PrefixLookup.find(
                  "policy", prefix, api.jobs().scalingPolicies("", ""), ScalingPolicyStub::id)
              .id();
      return show(
          api.jobs().scalingPolicy(id),
          policy -> {
            new KeyValues()
                .add("ID", screen.id(id))
                .add("Enabled", policy.enabled())
                .add("Type", policy.type())
                .add("Target", describe(policy.target()))
                .add("Min", policy.min())
                .add("Max", policy.max())
                .print(screen);
            screen.heading("Policy");
            screen.json(WireJson.client().valueToTree(policy.policy()));
          });
    }
  }
}

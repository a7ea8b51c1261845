package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.ClientException;
import dev.steppe.core.acl.Permissions;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.wire.acl.PolicyRequest;
import dev.steppe.wire.acl.PolicyView;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "policy",
    description = "Manage policies.",
    subcommands = {
      PolicyCommand.Apply.class,
      PolicyCommand.Listing.class,
      PolicyCommand.Info.class,
      PolicyCommand.Delete.class
    })
final class PolicyCommand {
  @Command(name = "apply", description = "Make or change a policy.")
  static final class Apply extends ClientCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The policy's name.")
    String name = "";

    @Parameters(
        index = "1",
        paramLabel = "FILE",
        description = "Its rules in HCL or JSON, or - for standard input.")
    String file = "";

    @Option(names = "-description", paramLabel = "TEXT", description = "What the policy is for.")
    String description = "";

    @Option(
        names = "-job",
        paramLabel = "JOB",
        description = "Give it to the tasks of this job, in -namespace.")
    String job = "";

    @Option(names = "-group", paramLabel = "GROUP", description = "Only to those of this group.")
    String group = "";

    @Option(names = "-task", paramLabel = "TASK", description = "Only to this task of the group.")
    String task = "";

    @Override
    protected int run() {
      Source rules = InputFiles.text(file);
      // Here too, so that errors name the user's file.
      Permissions _ = Permissions.read(rules);
      api.acl()
          .applyPolicy(
              name,
              new PolicyRequest(
                  name,
                  description,
                  rules.text(),
                  (job + group + task).isEmpty()
                      ? null
                      : Map.of(
                          "Namespace",
                          api.namespace(),
                          "JobID",
                          job,
                          "Group",
                          group,
                          "Task",
                          task)));
      screen.line("Policy \"%s\" is applied.".formatted(name));
      return 0;
    }
  }

  @Command(name = "list", description = "List policies.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.acl().policies(),
          policies ->
              Table.of(policies)
                  .column("Name", PolicyView::name)
                  .column("Description", PolicyView::description)
                  .print(screen, "No policies."));
    }
  }

  @Command(name = "info", description = "Show a policy and its rules.")
  static final class Info extends ReadCommand {
    @Parameters(paramLabel = "NAME", description = "The policy's name.")
    String name = "";

    @Override
    protected int run() {
      if (name.equals("self")) {
        throw new ClientException(
            "No policy is named self. `steppe acl policy list` shows those of your token.");
      }
      return show(
          api.acl().policy(name),
          policy -> {
            new KeyValues()
                .add("Name", policy.name())
                .add("Description", policy.description())
                .add(
                    "Bound to",
                    Optional.ofNullable(policy.jobAcl()).stream()
                        .flatMap(bound ->
                            Stream.of("Namespace", "JobID", "Group", "Task")
                                .map(part -> bound.getOrDefault(part, "")))
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining("/")))
                .print(screen);
            screen.heading("Rules");
            policy.rules().lines().forEach(screen::line);
          });
    }
  }

  @Command(
      name = "delete",
      description = "Delete a policy. The tokens that name it lose what it allowed.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The policy's name.")
    String name = "";

    @Override
    protected int run() {
      api.acl().deletePolicy(name);
      screen.line("Policy \"%s\" is deleted.".formatted(name));
      return 0;
    }
  }
}

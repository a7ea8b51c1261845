package dev.steppe.cli.client.access;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Table;
import dev.steppe.wire.cluster.QuotaRequest;
import dev.steppe.wire.cluster.QuotaUsage;
import dev.steppe.wire.cluster.QuotaView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe quota}. */
@Command(
    name = "quota",
    description = "Limit the CPU and memory of namespaces.",
    subcommands = {
      QuotaCommand.Apply.class,
      QuotaCommand.Listing.class,
      QuotaCommand.Status.class,
      QuotaCommand.Delete.class
    })
public final class QuotaCommand {
  @Command(
      name = "apply",
      description = "Make or change a quota. What is not given stays as it is.")
  static final class Apply extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The quota's name.")
    String name = "";

    @Option(names = "-description", paramLabel = "TEXT", description = "What the quota is for.")
    @Nullable String description;

    @Option(
        names = "-cpu",
        paramLabel = "MHZ",
        description = "The limit; 0 is none, and -1 allows nothing.")
    @Nullable Long cpu;

    @Option(
        names = "-memory",
        paramLabel = "MB",
        description = "The limit; 0 is none, and -1 allows nothing.")
    @Nullable Long memory;

    @Override
    protected int run() {
      Optional<QuotaView> now = api.cluster().quota(name).find();
      QuotaView.QuotaResources limits =
          now.map(QuotaCommand::limits).orElse(new QuotaView.QuotaResources(0, 0));
      var limit =
          new QuotaRequest.QuotaLimitRequest(
              "global",
              Map.of(
                  "CPU",
                  Objects.requireNonNullElse(cpu, limits.cpu()),
                  "MemoryMB",
                  Objects.requireNonNullElse(memory, limits.memoryMb())),
              0);
      api.cluster()
          .applyQuota(
              new QuotaRequest(
                  name,
                  Objects.requireNonNullElse(
                      description, now.map(QuotaView::description).orElse("")),
                  List.of(limit)));
      screen.line("Quota \"%s\" is applied.".formatted(name));
      return 0;
    }
  }

  @Command(name = "list", description = "List the quotas that you may read.")
  static final class Listing extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.cluster().quotas(),
          all ->
              Table.of(all)
                  .column("Name", QuotaView::name)
                  .column("CPU", quota -> limit(limits(quota).cpu(), "MHz"))
                  .column("Memory", quota -> limit(limits(quota).memoryMb(), "MB"))
                  .column("Description", QuotaView::description)
                  .print(screen, "No quotas."));
    }
  }

  @Command(name = "status", description = "Show a quota, and what each job is charged.")
  static final class Status extends ReadCommand {
    @Parameters(paramLabel = "NAME", description = "The quota's name.")
    String name = "";

    @Override
    protected int run() {
      QuotaView quota = api.cluster().quota(name).get();
      return show(
          api.cluster().quotaUsage(name),
          usage -> {
            QuotaView.QuotaResources used = usage.used().values().iterator().next().regionLimit();
            new KeyValues()
                .add("Name", quota.name())
                .add("Description", quota.description())
                .add("CPU", used.cpu() + " / " + limit(limits(quota).cpu(), "MHz"))
                .add("Memory", used.memoryMb() + " / " + limit(limits(quota).memoryMb(), "MB"))
                .print(screen);
            screen.line("");
            Table.of(usage.jobs())
                .column("Namespace", QuotaUsage.QuotaCharge::namespace)
                .column("Job", QuotaUsage.QuotaCharge::jobId)
                .column("CPU", job -> job.cpu() + " MHz")
                .column("Memory", job -> job.memoryMb() + " MB")
                .print(screen, "No job that you may list is charged.");
          });
    }
  }

  @Command(name = "delete", description = "Delete a quota that no namespace has.")
  static final class Delete extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The quota's name.")
    String name = "";

    @Override
    protected int run() {
      api.cluster().deleteQuota(name);
      screen.line("Quota \"%s\" is deleted.".formatted(name));
      return 0;
    }
  }

  private static QuotaView.QuotaResources limits(QuotaView quota) {
    return quota.limits().getFirst().regionLimit();
  }

  private static String limit(long written, String unit) {
    return written == 0 ? "no limit" : Math.max(0, written) + " " + unit;
  }
}

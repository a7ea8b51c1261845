package dev.steppe.cli.client.cluster;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.client.ClientException;
import dev.steppe.wire.cluster.SchedulerConfiguration;
import dev.steppe.wire.cluster.SchedulerConfiguration.PreemptionConfig;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "scheduler",
    description = "Say which types of job may preempt.",
    subcommands = {OperatorScheduler.Get.class, OperatorScheduler.Change.class})
final class OperatorScheduler {
  private static PreemptionConfig preemption(SchedulerConfiguration config) {
    return Objects.requireNonNull(config.preemptionConfig());
  }

  @Command(name = "get-config", description = "Show which types of job may preempt.")
  static final class Get extends ReadCommand {
    @Override
    protected int run() {
      return show(
          api.cluster().schedulerConfiguration(),
          answer -> {
            PreemptionConfig on = preemption(answer.schedulerConfig());
            new KeyValues()
                .add("Preemption System Scheduler", on.systemSchedulerEnabled())
                .add("Preemption Service Scheduler", on.serviceSchedulerEnabled())
                .add("Preemption Batch Scheduler", on.batchSchedulerEnabled())
                .add("Preemption SysBatch Scheduler", on.sysBatchSchedulerEnabled())
                .add("Modify Index", answer.schedulerConfig().modifyIndex())
                .print(screen);
          });
    }
  }

  @Command(
      name = "set-config",
      description =
          "Let types of job evict those of lower priority, or with =false forbid it. What is not given stays as it is.")
  static final class Change extends ClientCommand {
    @Option(names = "-preempt-system-scheduler", description = "For system jobs.")
    @Nullable Boolean system;

    @Option(names = "-preempt-sysbatch-scheduler", description = "For sysbatch jobs.")
    @Nullable Boolean sysbatch;

    @Option(names = "-preempt-batch-scheduler", description = "For batch jobs.")
    @Nullable Boolean batch;

    @Option(names = "-preempt-service-scheduler", description = "For services.")
    @Nullable Boolean service;

    @Option(
        names = "-check-index",
        paramLabel = "INDEX",
        description = "Only if the configuration still has this modify index.")
    @Nullable Long checkIndex;

    @Override
    protected int run() {
      SchedulerConfiguration now = api.cluster().schedulerConfiguration().get().schedulerConfig();
      PreemptionConfig on = preemption(now);
      var wanted =
          new PreemptionConfig(
              Objects.requireNonNullElse(system, on.systemSchedulerEnabled()),
              Objects.requireNonNullElse(sysbatch, on.sysBatchSchedulerEnabled()),
              Objects.requireNonNullElse(batch, on.batchSchedulerEnabled()),
              Objects.requireNonNullElse(service, on.serviceSchedulerEnabled()));
      long index = Objects.requireNonNullElse(checkIndex, now.modifyIndex());
      if (!api.cluster().setPreemption(wanted, index)) {
        throw new ClientException(
            "The scheduler's configuration is not at index %d, so it was not changed."
                .formatted(index));
      }
      screen.line(wanted.equals(on) ? "No changes." : "The scheduler's configuration is updated.");
      return 0;
    }
  }
}

package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.allocation.AllocationView;
import java.util.Comparator;
import java.util.Set;
import picocli.CommandLine.Option;

/** Finds an allocation by its own ID, or by its job's. */
final class AllocationChoice {
  @Option(
      names = "-job",
      description = "ALLOCATION is a job's ID: use its newest running allocation.")
  boolean job;

  @Option(
      names = "-group",
      paramLabel = "NAME",
      description = "With -job, use an allocation of this group.")
  String group = "";

  AllocationView find(SteppeClient api, String argument) {
    return job
        ? ofJob(api, PrefixLookup.job(api, argument), group)
        : PrefixLookup.allocation(api, argument);
  }

  /** The task that was named, or else the only one. */
  static String task(AllocationView allocation, String named) {
    Set<String> tasks = allocation.taskStates().keySet();
    if (!named.isEmpty()) {
      return named;
    }
    if (tasks.size() != 1) {
      throw new ClientException(
          tasks.isEmpty()
              ? "The allocation has not started yet."
              : "The allocation has several tasks. Name one with -task: "
                  + String.join(", ", tasks));
    }
    return tasks.iterator().next();
  }

  static AllocationView ofJob(SteppeClient api, String id, String group) {
    Comparator<AllocationView> runningLast =
        Comparator.comparing(one -> one.clientStatus().equals("running"));
    return api.jobs().allocations(id).get().stream()
        .filter(allocation -> group.isEmpty() || allocation.taskGroup().equals(group))
        .max(runningLast.thenComparingLong(AllocationView::createIndex))
        .orElseThrow(() ->
            new ClientException(
                "Job \"%s\" has no allocations%s."
                    .formatted(id, group.isEmpty() ? "" : " of group \"" + group + "\"")));
  }
}

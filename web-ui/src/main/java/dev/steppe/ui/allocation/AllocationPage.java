package dev.steppe.ui.allocation;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.ui.page.HistoryLine;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.RelativeTime;
import dev.steppe.ui.service.InstanceLine;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the page of one allocation shows. */
record AllocationPage(
    UUID id,
    AllocationLine line,
    String resources,
    @Nullable Link previous,
    @Nullable Link next,
    List<HistoryLine> history,
    List<TaskCard> tasks,
    List<InstanceLine> services,
    boolean live,
    boolean mayRestart,
    boolean mayReadLogs,
    boolean mayReadFiles,
    boolean mayOpenTerminal) {

  record TaskCard(String name, String status, int restarts, List<HistoryLine> events) {
    static TaskCard of(String name, TaskState task, Instant now) {
      return new TaskCard(
          name,
          task.failed() ? "failed" : task.phase().name().toLowerCase(Locale.ROOT),
          task.restarts(),
          task.events().reversed().stream()
              .map(event ->
                  new HistoryLine(
                      RelativeTime.of(event.at(), now), event.type(), event.message(), "", null))
              .toList());
    }
  }

  static AllocationPage of(
      Allocation allocation,
      Set<String> mainTasks,
      AllocationLine line,
      List<InstanceLine> services,
      boolean mayExec,
      Instant now) {
    Caller caller = Caller.current();
    String namespace = allocation.job().namespace();
    Intent intent = allocation.intent();
    Grant grant = intent.grant();
    return new AllocationPage(
        allocation.id(),
        line,
        "%d MHz, %d MB of memory, %d MB of disk"
            .formatted(grant.cpuMhz(), grant.memoryMb(), grant.diskMb()),
        allocation.previous() == null ? null : Links.allocation(allocation.previous()),
        intent.next() == null ? null : Links.allocation(intent.next()),
        history(intent, now),
        allocation.report().tasks().entrySet().stream()
            .sorted(Comparator.comparing(task -> !mainTasks.contains(task.getKey())))
            .map(task -> TaskCard.of(task.getKey(), task.getValue(), now))
            .toList(),
        services,
        allocation.live(),
        allocation.live() && caller.can(Capability.ALLOC_LIFECYCLE, namespace),
        caller.can(Capability.READ_LOGS, namespace),
        caller.can(Capability.READ_FS, namespace),
        allocation.live() && mayExec);
  }

  /** What the scheduler did and found, newest first. */
  private static List<HistoryLine> history(Intent intent, Instant now) {
    Stream<HistoryLine> acts =
        intent.history().stream()
            .map(event ->
                new HistoryLine(
                    RelativeTime.of(event.at(), now),
                    event.kind().name().toLowerCase(Locale.ROOT),
                    "at version %d, because %s"
                        .formatted(event.version(), event.reason().describe()),
                    "",
                    null));
    Stream<HistoryLine> findings =
        Optional.ofNullable(intent.diagnosis()).stream()
            .flatMap(found ->
                found.problems().stream()
                    .map(problem ->
                        new HistoryLine(
                            RelativeTime.of(found.at(), now),
                            problem.kind().words(),
                            "at version %d. %s".formatted(found.version(), problem.cause()),
                            "",
                            null)));
    return Stream.concat(findings, acts)
        .sorted(Comparator.comparing(line -> line.at().exact()))
        .toList()
        .reversed();
  }
}

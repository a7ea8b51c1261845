package dev.steppe.ui.job;

import dev.steppe.api.job.ClientStatus;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.ui.page.Moment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * An allocation at a glance.
 *
 * @param health the scheduler's verdict, or empty once that no longer matters
 * @param why the reason for the last thing that the scheduler did to it
 * @param problems what its tasks and Consul have to complain of
 */
record AllocationLine(
    UUID id,
    String name,
    String node,
    long version,
    boolean canary,
    boolean live,
    String status,
    String health,
    List<Port> ports,
    String why,
    List<String> problems,
    Moment created) {

  record Port(String label, String address) {}

  static AllocationLine of(Allocation allocation, String node, Instant now) {
    Intent intent = allocation.intent();
    return new AllocationLine(
        allocation.id(),
        "%s[%d]".formatted(allocation.group(), allocation.slot()),
        node,
        intent.version(),
        intent.role() == Intent.Role.CANARY,
        allocation.live(),
        ClientStatus.of(allocation).wireName(),
        allocation.live() ? health(intent) : "",
        intent.grant().ports().stream()
            .filter(_ -> allocation.holdsResources())
            .map(port -> new Port(port.label(), port.address() + ":" + port.value()))
            .toList(),
        intent.history().isEmpty() ? "" : why(intent.history().getLast()),
        problems(allocation),
        Moment.of(allocation.createdAt(), now));
  }

  /** The live ones by slot, then the rest with the newest first. */
  static Comparator<Allocation> order() {
    Comparator<Allocation> bySlot =
        Comparator.comparing(Allocation::group).thenComparingInt(Allocation::slot);
    return Comparator.comparing(
            (Allocation allocation) -> allocation.live() ? Instant.MAX : allocation.createdAt())
        .reversed()
        .thenComparing(bySlot)
        .thenComparing(Allocation::id);
  }

  private static String health(Intent intent) {
    return switch (intent.health().verdict()) {
      case UNWATCHED -> "";
      case PENDING -> "checking";
      case HEALTHY -> "healthy";
      case UNHEALTHY -> "unhealthy";
    };
  }

  private static String why(Intent.Event event) {
    return event.kind().name().toLowerCase(Locale.ROOT) + " because " + event.reason().describe();
  }

  private static List<String> problems(Allocation allocation) {
    var problems = new ArrayList<>(allocation.services().errors());
    allocation
        .report()
        .tasks()
        .forEach((name, task) -> {
          if (inTrouble(task) && !task.events().isEmpty()) {
            problems.add(name + ": " + task.events().getLast().message());
          }
        });
    return List.copyOf(problems);
  }

  private static boolean inTrouble(TaskState task) {
    return task.failed() || (task.restarts() > 0 && task.phase() == TaskState.Phase.PENDING);
  }
}

package dev.steppe.ui.allocation;

import dev.steppe.api.job.ClientStatus;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.RelativeTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * An allocation at a glance.
 *
 * @param health the scheduler's verdict, or empty once that no longer matters
 * @param why the reason for the last thing that the scheduler did to it
 * @param problems what its tasks and Consul have to complain of
 */
public record AllocationLine(
    Link link,
    Link job,
    String name,
    Link node,
    long version,
    boolean canary,
    boolean live,
    String status,
    String health,
    List<String> ports,
    String why,
    List<String> problems,
    RelativeTime created) {

  public static AllocationLine of(Allocation allocation, String node, Instant now) {
    Intent intent = allocation.intent();
    return new AllocationLine(
        Links.allocation(allocation.id()),
        Links.job(allocation.job()),
        "%s[%d]".formatted(allocation.group(), allocation.slot()),
        Links.node(allocation.node(), node),
        intent.version(),
        intent.role() == Intent.Role.CANARY,
        allocation.live(),
        status(allocation),
        allocation.live() ? health(intent) : "",
        intent.grant().ports().stream()
            .filter(_ -> allocation.holdsResources())
            .map(port -> port.label() + " " + port.address() + ":" + port.value())
            .toList(),
        why(allocation),
        problems(allocation),
        RelativeTime.of(allocation.createdAt(), now));
  }

  private static String status(Allocation allocation) {
    return allocation.holdsResources() && !allocation.live()
        ? "stopping"
        : ClientStatus.of(allocation).wireName();
  }

  private static String health(Intent intent) {
    return switch (intent.health().verdict()) {
      case UNWATCHED -> "";
      case PENDING -> "checking";
      case HEALTHY -> "healthy";
      case UNHEALTHY -> "unhealthy";
    };
  }

  private static String why(Allocation allocation) {
    List<Intent.Event> history = allocation.intent().history();
    return allocation.describeWait().orElse(history.isEmpty() ? "" : why(history.getLast()));
  }

  private static String why(Intent.Event event) {
    return event.kind().name().toLowerCase(Locale.ROOT) + " because " + event.reason().describe();
  }

  private static List<String> problems(Allocation allocation) {
    return Stream.concat(allocation.services().errors().stream(), taskTroubles(allocation).stream())
        .toList();
  }

  /** What went wrong with each task that has failed, or waits to be restarted. */
  public static List<String> taskTroubles(Allocation allocation) {
    List<String> troubles = new ArrayList<>();
    allocation
        .report()
        .tasks()
        .forEach((name, task) -> {
          if (task.failed() || (task.restarts() > 0 && task.phase() == TaskState.Phase.PENDING)) {
            // The last event only says what the restart policy made of it.
            task.events().reversed().stream()
                .filter(event -> !event.type().contains("Restarting"))
                .findFirst()
                .ifPresent(event -> troubles.add(name + ": " + event.message()));
          }
        });
    return troubles;
  }
}

package dev.steppe.ui.allocation;

import dev.steppe.api.job.ClientStatus;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Diagnosis;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import dev.steppe.ui.page.ProblemLine;
import dev.steppe.ui.page.RelativeTime;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An allocation at a glance.
 *
 * @param health the scheduler's verdict, or empty once that no longer matters or a problem belies
 *     it
 * @param why the reason for the last thing that the scheduler did to it
 * @param problems what is wrong with it, or once it has been stopped, what was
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
    int restarts,
    String why,
    List<ProblemLine> problems,
    RelativeTime created) {

  static AllocationLine of(Allocation allocation, String node, List<Problem> present, Instant now) {
    Intent intent = allocation.intent();
    Diagnosis diagnosis = intent.diagnosis();
    boolean stoppedUnhealthy =
        !allocation.live()
            && intent.health().verdict() != Health.Verdict.HEALTHY
            && present.isEmpty();
    List<Problem> problems = stoppedUnhealthy && diagnosis != null ? diagnosis.problems() : present;
    return new AllocationLine(
        Links.allocation(allocation.id()),
        Links.job(allocation.job()),
        "%s[%d]".formatted(allocation.group(), allocation.slot()),
        Links.node(allocation.node(), node),
        intent.version(),
        intent.role() == Intent.Role.CANARY,
        allocation.live(),
        status(allocation),
        allocation.live() && present.isEmpty() ? health(intent) : "",
        intent.grant().ports().stream()
            .filter(_ -> allocation.holdsResources())
            .map(port -> port.label() + " " + port.address() + ":" + port.value())
            .toList(),
        restartsOf(allocation),
        why(allocation),
        problems.stream().map(problem -> ProblemLine.of(problem, 0)).toList(),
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

  static int restartsOf(Allocation allocation) {
    return allocation.report().tasks().values().stream().mapToInt(TaskState::restarts).sum();
  }

  /** The most urgent problem, for its badge. */
  public @Nullable ProblemLine worst() {
    return problems.isEmpty() || problems.getFirst().title().equals(status)
        ? null
        : problems.getFirst();
  }
}

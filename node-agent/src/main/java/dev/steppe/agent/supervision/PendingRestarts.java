package dev.steppe.agent.supervision;

import dev.steppe.core.cluster.Report;
import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The tasks of an allocation that wait for a turn to restart.
 *
 * @param sources by task, the names of what has changed
 * @param since when the longest wait began
 * @param begun as in {@link Report.Restarts}, and so is {@code changes}
 * @param deadlines by task, when something that it runs with expires
 */
public record PendingRestarts(
    Map<String, List<String>> sources,
    Instant since,
    long changes,
    long begun,
    Map<String, Instant> deadlines) {

  static final PendingRestarts NONE = new PendingRestarts(Map.of(), Instant.EPOCH, 0, 0, Map.of());

  public PendingRestarts {
    sources = Copy.sorted(sources);
    deadlines = new HashMap<>(Objects.requireNonNullElse(deadlines, Map.of()));
    deadlines.keySet().retainAll(sources.keySet());
    deadlines = Copy.sorted(deadlines);
  }

  public Report.Restarts report() {
    return new Report.Restarts(
        begun,
        changes,
        sources.values().stream().flatMap(List::stream).toList(),
        deadline().orElse(null));
  }

  Optional<Instant> deadline() {
    return deadlines.values().stream().min(Comparator.naturalOrder());
  }

  /** With no names, the task's templates are back to what it runs with. */
  PendingRestarts changed(String task, RestartNeed need, Instant now) {
    List<String> names = need.sources();
    if (names.isEmpty() && !sources.containsKey(task)) {
      return this;
    }
    Map<String, List<String>> next = new HashMap<>(sources);
    next.compute(task, (_, _) -> names.isEmpty() ? null : List.copyOf(names));
    Map<String, Instant> due = new HashMap<>(deadlines);
    // One that has passed, as in an outage of Vault, would restart a whole group at once.
    due.compute(
        task,
        (_, _) -> need.deadline() != null && need.deadline().isAfter(now) ? need.deadline() : null);
    return new PendingRestarts(next, sources.isEmpty() ? now : since, changes + 1, begun, due);
  }

  PendingRestarts without(String task) {
    Map<String, List<String>> next = new HashMap<>(sources);
    return next.remove(task) == null
        ? this
        : new PendingRestarts(next, since, changes, begun, deadlines);
  }

  PendingRestarts afterOrder(long number) {
    return new PendingRestarts(sources, since, changes, number, deadlines);
  }
}

package dev.steppe.core.service;

import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.Report.Verdict;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One health check of one service instance, ready to be probed.
 *
 * @param id made from its service's ID, its name and its type, so it outlives other edits
 * @param initialStatus what a new instance's check reports until it is first probed
 */
public record CheckInstance(
    String id,
    String name,
    CheckTarget target,
    Duration interval,
    Duration timeout,
    Thresholds thresholds,
    @Nullable Verdict initialStatus,
    String notes,
    OnUpdate onUpdate,
    @Nullable Restart restart) {

  /** How many like results in a row change the status; 0 means that the first does. */
  public record Thresholds(int passing, int warning, int critical) {
    public static final Thresholds NONE = new Thresholds(0, 0, 0);
  }

  /**
   * Restarts a task once the check has failed {@code limit} times in a row.
   *
   * @param task the task to restart, or {@link ServiceInstance#GROUP} for all of them
   */
  public record Restart(String task, int limit, Duration grace, boolean ignoreWarnings) {}

  /** What a rollout asks of the check. */
  public enum OnUpdate {
    REQUIRE_HEALTHY,
    IGNORE_WARNINGS,
    IGNORE;

    public boolean accepts(Verdict verdict) {
      return switch (this) {
        case REQUIRE_HEALTHY -> verdict == Verdict.PASSING;
        case IGNORE_WARNINGS -> verdict != Verdict.CRITICAL;
        case IGNORE -> true;
      };
    }
  }

  /** Changes exactly when what is probed, how often or how strictly does. */
  public String definitionHash() {
    return Digest.of(16, target, interval, timeout, thresholds);
  }

  /** The result among a node's, by check ID, that is about this very definition. */
  public Optional<ProbeResult> resultIn(Map<String, ProbeResult> results) {
    return Optional.ofNullable(results.get(id))
        .filter(result -> result.definitionHash().equals(definitionHash()));
  }
}

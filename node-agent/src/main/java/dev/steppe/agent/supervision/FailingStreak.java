package dev.steppe.agent.supervision;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckInstance;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Decides {@code check_restart}. It counts intervals rather than probes, because a check that has
 * not passed yet is probed more often than its interval.
 *
 * @param watchedSince when the check's task started, or the check was edited
 */
public record FailingStreak(Instant watchedSince, @Nullable Instant failingSince) {

  public static FailingStreak none(Instant watchedSince) {
    return new FailingStreak(watchedSince, null);
  }

  public FailingStreak after(CheckInstance check, Verdict verdict, Instant now) {
    CheckInstance.Restart policy = check.restart();
    if (policy == null
        || policy.limit() == 0
        || now.isBefore(watchedSince.plus(policy.grace()))
        || verdict == Verdict.PASSING
        || (verdict == Verdict.WARNING && policy.ignoreWarnings())) {
      return none(watchedSince);
    }
    return failingSince == null ? new FailingStreak(watchedSince, now) : this;
  }

  /** Failures that the check's own threshold forgives do not count towards the limit. */
  public boolean callsForRestart(CheckInstance check, Instant now) {
    CheckInstance.Restart policy = check.restart();
    if (policy == null || failingSince == null) {
      return false;
    }
    long intervals = policy.limit() - 1L + Math.max(0, check.thresholds().critical() - 1);
    Duration allowed = check.interval().multipliedBy(intervals);
    return Duration.between(failingSince, now).compareTo(allowed) >= 0;
  }
}

package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Diagnosis;
import dev.steppe.core.cluster.Intent.Attempt;
import dev.steppe.jobspec.job.Reschedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A group's {@code reschedule} block, applied to the failures in one slot. */
final class RescheduleBackoff {

  /** How many attempts are kept when the policy does not count them. */
  private static final int KEPT = 5;

  private RescheduleBackoff() {}

  /** How long to wait before replacing an allocation that failed then; empty if it never is. */
  static Optional<Duration> delayAfter(Instant failedAt, List<Attempt> past, Reschedule policy) {
    Instant windowStart = failedAt.minus(policy.interval());
    long recent = past.stream().filter(attempt -> attempt.at().isAfter(windowStart)).count();
    if (!policy.enabled() || (!policy.unlimited() && recent >= policy.attempts())) {
      return Optional.empty();
    }
    return Optional.of(past.isEmpty() ? policy.delay() : grown(failedAt, past, policy));
  }

  /** The attempts that the replacement of a failed allocation carries. */
  static List<Attempt> withAttempt(
      Allocation failed, Instant failedAt, Reschedule policy, Instant now) {
    List<Attempt> attempts = new ArrayList<>(failed.intent().reschedules());
    Duration delay = delayAfter(failedAt, attempts, policy).orElse(policy.delay());
    Diagnosis diagnosis = failed.intent().diagnosis();
    String cause = diagnosis == null ? "" : diagnosis.problems().getFirst().cause();
    attempts.add(new Attempt(now, failed.id(), failed.node(), delay, cause));
    int kept = policy.unlimited() ? KEPT : Math.max(KEPT, policy.attempts());
    return attempts.subList(Math.max(0, attempts.size() - kept), attempts.size());
  }

  private static Duration grown(Instant failedAt, List<Attempt> past, Reschedule policy) {
    Attempt last = past.getLast();
    Duration ceiling = policy.maxDelay();
    // An instance that outlived the longest delay was not in a crash loop.
    if (Duration.between(last.at(), failedAt).compareTo(ceiling) > 0) {
      return policy.delay();
    }
    Duration beforeLast = past.size() < 2 ? Duration.ZERO : past.get(past.size() - 2).delay();
    Duration next =
        switch (policy.delayFunction()) {
          case CONSTANT -> policy.delay();
          case EXPONENTIAL -> last.delay().multipliedBy(2);
          // A delay shorter than the one before it began a new series.
          case FIBONACCI ->
              beforeLast.compareTo(last.delay()) > 0 ? last.delay() : last.delay().plus(beforeLast);
        };
    Duration capped = next.compareTo(ceiling) > 0 ? ceiling : next;
    return capped.compareTo(policy.delay()) < 0 ? policy.delay() : capped;
  }
}

package dev.steppe.sync;

import dev.steppe.core.consul.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.backoff.BackOffExecution;
import org.springframework.util.backoff.ExponentialBackOff;

/** Spaces out the writes for a service that Consul refuses, or accepts but does not keep. */
final class WriteBackOff {

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final int REPEATS_TOLERATED = 3;

  private record Attempt(
      List<Write> writes,
      int tries,
      BackOffExecution pauses,
      Instant retryAt,
      @Nullable String error) {}

  private final Map<String, Attempt> attempts = new HashMap<>();

  /** Pauses that double with each failure in a row, up to a limit. */
  static BackOffExecution pauses(Duration longest) {
    var backOff = new ExponentialBackOff(250, 2);
    backOff.setMaxInterval(longest.toMillis());
    return backOff.start();
  }

  /** Forgets every service but those that still need a write. */
  void retain(Set<String> serviceIds) {
    attempts.keySet().retainAll(serviceIds);
  }

  /** Other writes than those that failed need not wait: the job may have been fixed. */
  boolean isDue(String serviceId, List<Write> writes, Instant now) {
    Attempt last = attempts.get(serviceId);
    return last == null || !last.writes().equals(writes) || !now.isBefore(last.retryAt());
  }

  void attempted(String serviceId, List<Write> writes, @Nullable String error, Instant now) {
    Attempt last = attempts.get(serviceId);
    if (last == null || !last.writes().equals(writes)) {
      last = new Attempt(writes, 0, pauses(LONGEST_PAUSE), now, null);
    }
    int tries = last.tries() + 1;
    if (error == null && tries > REPEATS_TOLERATED) {
      error =
          "Consul accepts the write, but goes on differing in: "
              + writes.getFirst().reason().detail();
    }
    long pause = last.pauses().nextBackOff();
    Instant retryAt = error == null ? now : now.plusMillis(pause);
    attempts.put(serviceId, new Attempt(writes, tries, last.pauses(), retryAt, error));
  }

  Optional<String> error(String serviceId) {
    return Optional.ofNullable(attempts.get(serviceId)).map(Attempt::error);
  }

  Optional<Instant> nextRetry() {
    return attempts.values().stream().map(Attempt::retryAt).min(Comparator.naturalOrder());
  }
}

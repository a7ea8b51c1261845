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

/** Spaces out the writes for a service that Consul refuses, or accepts but does not keep. */
final class Setbacks {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final int REPEATS_TOLERATED = 3;

  private record Attempt(List<Write> writes, int tries, Instant retryAt, @Nullable String error) {}

  private final Map<String, Attempt> attempts = new HashMap<>();

  /** Doubles with each failure in a row, up to a limit. */
  static Duration pause(int failures, Duration longest) {
    Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(failures - 1, 16));
    return pause.compareTo(longest) < 0 ? pause : longest;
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
    int tries = last != null && last.writes().equals(writes) ? last.tries() + 1 : 1;
    if (error == null && tries > REPEATS_TOLERATED) {
      error =
          "Consul accepts the write, but goes on differing in: "
              + writes.getFirst().reason().detail();
    }
    Instant retryAt = error == null ? now : now.plus(pause(tries, LONGEST_PAUSE));
    attempts.put(serviceId, new Attempt(writes, tries, retryAt, error));
  }

  Optional<String> error(String serviceId) {
    return Optional.ofNullable(attempts.get(serviceId)).map(Attempt::error);
  }

  Optional<Instant> nextRetry() {
    return attempts.values().stream().map(Attempt::retryAt).min(Comparator.naturalOrder());
  }
}

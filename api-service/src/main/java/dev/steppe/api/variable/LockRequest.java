package dev.steppe.api.variable;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.LooseObject;
import dev.steppe.jobspec.text.Durations;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code Lock} of a request.
 *
 * @param holder the ID of the lock that the caller has, or empty
 */
record LockRequest(String holder, Duration ttl, Duration delay) {
  private static final Duration DEFAULT = Duration.ofSeconds(15);
  private static final Duration SHORTEST_TTL = Duration.ofSeconds(10);
  private static final Duration LONGEST = Duration.ofHours(24);

  static LockRequest of(@Nullable Map<String, Object> fields) {
    var lock = new LooseObject("Lock", fields);
    var request =
        new LockRequest(
            lock.text("ID"),
            duration(lock, "TTL", SHORTEST_TTL),
            duration(lock, "LockDelay", Duration.ZERO));
    lock.refuseTheRest();
    return request;
  }

  private static Duration duration(LooseObject lock, String field, Duration least) {
    String text = lock.text(field);
    return Durations.parse(text.isEmpty() ? "0" : text)
        .map(given -> given.isZero() ? DEFAULT : given)
        .filter(given -> given.compareTo(least) >= 0 && given.compareTo(LONGEST) <= 0)
        .orElseThrow(() ->
            Refusal.invalid(
                "Lock.%s must be a duration from %s to 24h."
                    .formatted(field, Durations.format(least))));
  }
}

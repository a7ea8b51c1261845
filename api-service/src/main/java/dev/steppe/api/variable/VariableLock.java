package dev.steppe.api.variable;

import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.variable.LockView;
import java.time.Duration;
import java.time.Instant;

/**
 * A lease on a variable. Its holder may write until it expires. Nobody may for {@code delay} after
 * that, so that a holder who was cut off has time to notice.
 */
record VariableLock(String id, Duration ttl, Duration delay, Instant expiresAt) {
  boolean isHeldBy(String holder, Instant now) {
    return id.equals(holder) && now.isBefore(expiresAt);
  }

  VariableLock renewedAt(Instant now) {
    return new VariableLock(id, ttl, delay, now.plus(ttl));
  }

  LockView view(boolean withId) {
    return new LockView(withId ? id : "", Durations.format(ttl), Durations.format(delay));
  }
}

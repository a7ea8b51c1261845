package dev.steppe.agent.vault;

import java.time.Duration;
import java.time.Instant;

/**
 * How long something that Vault has given out lasts, by the cluster's clock.
 *
 * @param length what was first granted, and is asked for at each renewal
 * @param due when to renew it, or to replace it if it cannot be renewed
 */
record Term(Duration length, Instant due, Instant ends, boolean renewable) {
  static final Term FOREVER = new Term(Duration.ZERO, Instant.MAX, Instant.MAX, false);

  /** The last half or third of it is left for outages, and for a whole group's turns. */
  static Term granted(Duration length, boolean renewable, Instant asked) {
    return length.isPositive()
        ? new Term(
            length,
            asked.plus(renewable ? length.dividedBy(2) : length.multipliedBy(2).dividedBy(3)),
            asked.plus(length),
            renewable)
        : FOREVER;
  }

  /** Less than was asked for means that its greatest age is in sight, so it is replaced now. */
  Term renewed(Duration granted, Instant asked) {
    return granted.compareTo(length) >= 0
        ? new Term(length, asked.plus(granted.dividedBy(2)), asked.plus(granted), true)
        : endingAt(asked.plus(granted), asked);
  }

  /** It will not be renewed, and needs replacing. */
  Term endingAt(Instant end, Instant now) {
    return new Term(length, now, end, false);
  }

  boolean needsRenewal(Instant now) {
    return renewable && !now.isBefore(due) && now.isBefore(ends);
  }

  boolean needsReplacing(Instant now) {
    return !now.isBefore(renewable ? ends : due);
  }
}

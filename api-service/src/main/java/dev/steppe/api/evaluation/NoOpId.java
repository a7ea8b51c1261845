package dev.steppe.api.evaluation;

import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.db.IdRange;
import java.util.UUID;

/**
 * The evaluation ID of a request that changed nothing. Nomad's clients insist on one, and a no-op
 * writes nothing, so the ID itself says which job version it is about: a version 8 UUID that holds
 * the first half of the job's incarnation, and the version number.
 */
public final class NoOpId {
  private static final long VERSION_BITS = 0xF000L;
  private static final long CUSTOM_VERSION = 0x8000L;
  private static final long RANDOM_VERSION = 0x4000L;
  private static final long VARIANT = Long.MIN_VALUE;

  private NoOpId() {}

  public static UUID of(StoredJob job) {
    long high = (job.incarnation().getMostSignificantBits() & ~VERSION_BITS) | CUSTOM_VERSION;
    return new UUID(high, VARIANT | job.version().value().number());
  }

  static boolean isOne(UUID id) {
    return (id.getMostSignificantBits() & VERSION_BITS) == CUSTOM_VERSION;
  }

  static IdRange incarnations(UUID id) {
    long high = (id.getMostSignificantBits() & ~VERSION_BITS) | RANDOM_VERSION;
    return new IdRange(new UUID(high, 0), new UUID(high, -1));
  }

  static long version(UUID id) {
    return id.getLeastSignificantBits() & ~VARIANT;
  }
}

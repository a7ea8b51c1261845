package dev.steppe.api.allocation;

import dev.steppe.api.job.ClientStatus;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.Allocation;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An allocation as it stands.
 *
 * @param incarnation that of its job, which may since have been purged
 * @param evaluation the one that placed it, or last updated it in place
 * @param heldSlot what the schema keeps unique in its group; null once it has given its slot up
 */
public record StoredAllocation(
    Allocation allocation,
    UUID incarnation,
    UUID evaluation,
    @Nullable String heldSlot,
    long createIndex,
    long modifyIndex,
    Instant modifiedAt) {

  public UUID id() {
    return allocation.id();
  }

  /** The job version that it should run. */
  public VersionKey versionKey() {
    return new VersionKey(incarnation, allocation.intent().version());
  }

  public ClientStatus status() {
    return ClientStatus.of(allocation);
  }

  StoredAllocation changedBy(Commit commit, Allocation changed) {
    return new StoredAllocation(
        changed, incarnation, evaluation, heldSlot, createIndex, commit.index(), commit.now());
  }
}

package dev.steppe.api.platform.db;

import jakarta.persistence.MappedSuperclass;
import java.time.Instant;

/** An entity that knows the commits that made it and last changed it. */
@MappedSuperclass
@SuppressWarnings("NullAway.Init") // Set by JPA or by stamp.
public abstract class VersionedRow {
  private long createIndex;
  private long modifyIndex;
  private Instant createdAt;
  private Instant modifiedAt;

  protected void stamp(Commit commit) {
    modifyIndex = commit.index();
    modifiedAt = commit.now();
    if (createIndex == 0) {
      createIndex = modifyIndex;
      createdAt = modifiedAt;
    }
  }

  protected <T> Stored<T> stored(T value) {
    return new Stored<>(value, createIndex, modifyIndex, createdAt, modifiedAt);
  }
}

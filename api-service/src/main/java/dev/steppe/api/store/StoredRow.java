package dev.steppe.api.store;

import jakarta.persistence.MappedSuperclass;
import java.time.Instant;

/** The columns that say when an entity's row was made and last changed. */
@MappedSuperclass
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
public abstract class StoredRow {
  private long createIndex;
  private long modifyIndex;
  private Instant createdAt;
  private Instant modifiedAt;

  protected <T> Stored<T> stored(T value) {
    return new Stored<>(value, createIndex, modifyIndex, createdAt, modifiedAt);
  }
}

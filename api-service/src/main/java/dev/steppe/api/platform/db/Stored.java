package dev.steppe.api.platform.db;

import java.time.Instant;

/** A value with the commits that made it and last changed it. */
public record Stored<T>(
    T value, long createIndex, long modifyIndex, Instant createdAt, Instant modifiedAt) {

  public <U> Stored<U> with(U other) {
    return new Stored<>(other, createIndex, modifyIndex, createdAt, modifiedAt);
  }
}

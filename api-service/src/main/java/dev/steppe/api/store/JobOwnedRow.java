package dev.steppe.api.store;

import jakarta.persistence.*;
import java.time.Instant;
import java.util.UUID;

/** A row that holds one document about a job, such as a deployment. */
@MappedSuperclass
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
public abstract class JobOwnedRow {
  @Id UUID id;
  String namespace;
  String jobId;
  private String state;
  private long createIndex;
  private long modifyIndex;
  private Instant createdAt;
  private Instant modifiedAt;

  public <T> Stored<T> read(Class<T> type) {
    return new Stored<>(
        Documents.read(state, type), createIndex, modifyIndex, createdAt, modifiedAt);
  }
}

package dev.steppe.api.job;

import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Stored;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobMemory;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import jakarta.persistence.*;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

@Entity
@Immutable
@Table(name = "job")
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class JobRow {
  @Id private UUID incarnation;
  private String namespace;

  @Column(name = "id")
  private String jobId;

  private @Nullable String idempotencyToken;
  private long version;
  private String status;
  private String memory;
  private @Nullable UUID blockedBy;
  private @Nullable UUID deploymentId;
  private @Nullable Instant nextLaunchAt;
  private long createIndex;
  private long modifyIndex;

  VersionKey currentVersion() {
    return new VersionKey(incarnation, version);
  }

  StoredJob toJob(Stored<JobVersion> current) {
    return new StoredJob(
        new JobKey(namespace, jobId),
        incarnation,
        current,
        JobState.Status.valueOf(status),
        Documents.read(memory, JobMemory.class),
        deploymentId,
        blockedBy,
        nextLaunchAt,
        idempotencyToken,
        createIndex,
        modifyIndex);
  }
}

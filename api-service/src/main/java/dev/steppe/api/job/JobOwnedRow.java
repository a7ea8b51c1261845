package dev.steppe.api.job;

import dev.steppe.api.platform.db.DocumentRow;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.UUID;

/** A row that holds one document about a job, such as a deployment. */
@MappedSuperclass
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
public abstract class JobOwnedRow<T> extends DocumentRow<T> {
  @Id UUID id;
  String namespace;
  String jobId;

  protected JobOwnedRow(Class<T> type) {
    super(type);
  }
}

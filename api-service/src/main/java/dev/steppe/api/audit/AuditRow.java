package dev.steppe.api.audit;

import dev.steppe.api.platform.db.Documents;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import org.hibernate.annotations.Immutable;

@Entity
@Immutable
@Table(name = "audit_entry")
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class AuditRow {
  /** Kept as a document, since SQL never looks inside and users' text may hold a NUL. */
  record Details(String detail, List<AuditEvent.Edit> changes) {}

  @Id long id;
  long commitIndex;
  Instant at;
  String actor;
  String accessor;

  @Enumerated(EnumType.STRING)
  AuditEvent.Kind kind;

  String verb;
  String namespace;
  String subject;
  String details;

  AuditEntry read() {
    Details parts = Documents.read(details, Details.class);
    // An entry may be older than the rule that finds its secret.
    List<AuditEvent.Edit> changes =
        parts.changes().stream()
            .map(edit -> kind == AuditEvent.Kind.JOB ? edit.scrubbed() : edit)
            .toList();
    return new AuditEntry(
        id,
        commitIndex,
        at,
        actor,
        accessor,
        kind,
        verb,
        namespace,
        subject,
        parts.detail(),
        changes);
  }
}

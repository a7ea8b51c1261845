package dev.steppe.api.audit;

import dev.steppe.api.security.Caller;
import dev.steppe.api.store.Columns;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Commits;
import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Topic;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.acl.VariableCapability;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Records acts in the name of the {@link Caller#current current caller}, and reads them back. */
@Component
public class AuditTrail {
  public static final Topic TOPIC = new Topic("audit");

  private static final int BATCH = 200;

  /** Kept as a document, since SQL never looks inside and users' text may hold a NUL. */
  private record Details(String detail, List<Act.Edit> changes) {}

  private final JdbcClient jdbc;
  private final Commits commits;

  AuditTrail(JdbcClient jdbc, Commits commits) {
    this.jdbc = jdbc;
    this.commits = commits;
  }

  /**
   * Records an act in the commit that carries it out, so that there is never one without the other.
   */
  public void record(Commit commit, Act act) {
    record(commit, Caller.current(), act);
  }

  /** The same, for a commit that runs on another thread than the caller's. */
  public void record(Commit commit, Caller caller, Act act) {
    commit.queue(
        """
        INSERT INTO audit_entry (commit_index, at, actor, accessor, kind, verb, namespace, subject, details)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?::json)\
        """,
        commit.index(),
        Columns.timestamp(commit.now()),
        caller.name(),
        caller.accessor().map(UUID::toString).orElse(""),
        act.kind().name(),
        act.verb(),
        act.namespace(),
        act.subject(),
        Documents.write(new Details(act.detail(), act.changes())));
    commit.touch(TOPIC);
  }

  /**
   * Records an act that changes nothing in the database, such as a signal to a task. Call it first.
   */
  public void recordNow(Act act) {
    commits.run(commit -> record(commit, act));
  }

  /** The entries that the caller may read, newest first. */
  public List<AuditEntry> read(Caller caller, AuditQuery query) {
    List<AuditEntry> found = new ArrayList<>();
    long before = query.beforeId() == 0 ? Long.MAX_VALUE : query.beforeId();
    while (found.size() < query.limit()) {
      List<AuditEntry> batch = batch(query, before);
      batch.stream()
          .filter(entry -> mayRead(caller, entry))
          .limit(query.limit() - found.size())
          .forEach(found::add);
      if (batch.size() < BATCH) {
        break;
      }
      before = batch.getLast().id();
    }
    return found;
  }

  public void deleteBefore(Instant cutoff) {
    jdbc.sql("DELETE FROM audit_entry WHERE at < ?").param(Columns.timestamp(cutoff)).update();
  }

  private static boolean mayRead(Caller caller, AuditEntry entry) {
    return switch (entry.kind()) {
      case JOB, ALLOCATION -> caller.can(Capability.READ_JOB, entry.namespace());
      case VARIABLE -> caller.can(VariableCapability.READ, entry.namespace(), entry.subject());
      case NODE -> caller.can(Privilege.NODE_READ);
      case NAMESPACE, SYSTEM -> caller.can(Privilege.OPERATOR_READ);
      case POLICY, TOKEN -> caller.isManagement();
    };
  }

  private List<AuditEntry> batch(AuditQuery query, long before) {
    return jdbc.sql(
            """
            SELECT * FROM audit_entry
            WHERE id < :before AND :namespace IN (namespace, '*') AND :kind IN (kind, '') AND :subject IN (subject, '')
            ORDER BY id DESC LIMIT :batch\
            """)
        .param("before", before)
        .param("namespace", query.namespace())
        .param("kind", query.kind() == null ? "" : query.kind().name())
        .param("subject", query.subject())
        .param("batch", BATCH)
        .query((row, _) -> entry(row))
        .list();
  }

  private static AuditEntry entry(ResultSet row) throws SQLException {
    Details details = Documents.read(row.getString("details"), Details.class);
    return new AuditEntry(
        row.getLong("id"),
        row.getLong("commit_index"),
        Columns.instant(row, "at"),
        row.getString("actor"),
        row.getString("accessor"),
        Act.Kind.valueOf(row.getString("kind")),
        row.getString("verb"),
        row.getString("namespace"),
        row.getString("subject"),
        details.detail(),
        details.changes());
  }
}

package dev.steppe.api.audit;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.acl.VariableCapability;
import dev.steppe.jobspec.diff.SecretMasking;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Records events in the name of the {@link Caller#current current caller}, and reads them back. */
@Component
public class AuditTrail {
  public static final Topic TOPIC = new Topic("audit");

  private static final int BATCH = 200;

  private final AuditRows rows;
  private final JdbcClient jdbc;
  private final Commits commits;

  AuditTrail(AuditRows rows, JdbcClient jdbc, Commits commits) {
    this.rows = rows;
    this.jdbc = jdbc;
    this.commits = commits;
  }

  /**
   * Records an event in the commit that carries it out, so that there is never one without the
   * other.
   */
  public void record(Commit commit, AuditEvent event) {
    record(commit, Caller.current(), event);
  }

  /** The same, for a commit that runs on another thread than the caller's. */
  public void record(Commit commit, Caller caller, AuditEvent event) {
    // Queued, because decisions that share a commit each bring their entries.
    commit.queue(
        """
        INSERT INTO audit_entry (commit_index, at, actor, accessor, kind, verb, namespace, subject, details)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?::json)\
        """,
        commit.index(),
        Columns.timestamp(commit.now()),
        caller.name(),
        caller.accessor().map(UUID::toString).orElse(""),
        event.kind().name(),
        event.verb(),
        event.namespace(),
        event.subject(),
        Documents.write(new AuditRow.Details(event.detail(), event.changes())));
    commit.touch(TOPIC);
  }

  /** What was recorded just before it was tried. */
  public interface Attempt {
    /** Says in its entry that it was not done, or not surely. */
    void failed(String why);
  }

  /**
   * Records an event that changes nothing in the database, such as a signal to a task. Call it
   * first, so that nothing is done unrecorded.
   */
  public Attempt recordNow(AuditEvent event) {
    long index = commits.runEvenOnHold(commit -> record(commit, event));
    return why ->
        commits.runEvenOnHold(commit -> {
          jdbc.sql(
                  "UPDATE audit_entry SET verb = ?, details = ?::json WHERE id = (SELECT id FROM audit_entry WHERE commit_index = ? ORDER BY id DESC LIMIT 1)")
              .params(
                  event.verb() + "-failed",
                  Documents.write(
                      new AuditRow.Details(
                          event.detail() + ": " + SecretMasking.scrub(why), event.changes())),
                  index)
              .update();
          commit.touch(TOPIC);
        });
  }

  /** The entries that the caller may read, newest first. */
  public List<AuditEntry> read(Caller caller, AuditQuery query) {
    List<AuditEntry> found = new ArrayList<>();
    long before = query.beforeId() == 0 ? Long.MAX_VALUE : query.beforeId();
    // Most callers may read all that they ask for, so the first batch is no larger than that.
    for (int size = Math.min(query.limit(), BATCH); found.size() < query.limit(); size = BATCH) {
      List<AuditEntry> batch = batch(query, before, size);
      batch.stream()
          .filter(entry -> mayRead(caller, entry))
          .limit(query.limit() - found.size())
          .forEach(found::add);
      if (batch.size() < size) {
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
      case VOLUME ->
          caller.can(Capability.CSI_READ_VOLUME, entry.namespace())
              && caller.can(Capability.HOST_VOLUME_READ, entry.namespace());
      case NODE -> caller.can(Privilege.NODE_READ);
      case NAMESPACE, SYSTEM -> caller.can(Privilege.OPERATOR_READ);
      case POLICY, TOKEN, ROLE, AUTH_METHOD, BINDING_RULE -> caller.isManagement();
    };
  }

  private List<AuditEntry> batch(AuditQuery query, long before, int size) {
    List<AuditEvent.Kind> kinds =
        query.kind() == null ? List.of(AuditEvent.Kind.values()) : List.of(query.kind());
    return rows
        .findOlder(before, query.namespace(), kinds, query.subject(), Limit.of(size))
        .stream()
        .map(AuditRow::read)
        .toList();
  }
}

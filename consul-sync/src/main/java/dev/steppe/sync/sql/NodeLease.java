package dev.steppe.sync.sql;

import dev.steppe.core.consul.Observation;
import dev.steppe.core.consul.StoredForm;
import dev.steppe.core.consul.WriteRecord;
import dev.steppe.sync.SyncStore.Row;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Registrations;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Uses the database on behalf of a node's loop, under the node's lease and for its rows alone. */
public final class NodeLease {
  /**
   * Each call renews it. Its end says only that the node is out of sight: nobody else may take it,
   * which is why the node can go on writing while the servers are away.
   */
  private static final Duration LIFETIME = Protocol.LONG_POLL.plusSeconds(15);

  /** The node spoke of an allocation that is not its own. Nothing was stored. */
  public static final class NotItsOwn extends RuntimeException {
    NotItsOwn(UUID allocation) {
      super("The registrations of allocation " + allocation + " are not this node's");
    }
  }

  private final JdbcClient jdbc;
  private final Lease lease;
  private final DatabaseStore store;

  /** The holder is the node, and the term the generation of its agent. */
  public NodeLease(JdbcClient jdbc, Lease lease) {
    this.jdbc = jdbc;
    this.lease = lease;
    store = new DatabaseStore(jdbc, lease);
  }

  public Registrations read(long index, UUID cluster, Map<UUID, Long> held) {
    renew();
    Map<UUID, Long> revisions = store.revisions();
    List<UUID> stale =
        revisions.keySet().stream()
            .filter(id -> !Objects.equals(revisions.get(id), held.get(id)))
            .toList();
    return new Registrations(
        index,
        cluster,
        revisions.keySet(),
        store.load(stale).stream().map(NodeLease::entry).toList());
  }

  private static Registrations.Entry entry(Row row) {
    return new Registrations.Entry(
        row.allocation(),
        row.revision(),
        StoredForm.DESIRED.write(row.desired()),
        StoredForm.OBSERVED.write(row.observation()));
  }

  /** What concerns an allocation that has since been forgotten is dropped, but for a removal. */
  public Registrations.Receipt accept(
      Map<UUID, Observation> observations, List<WriteRecord> writes, Set<UUID> strangers) {
    Set<UUID> own = store.revisions().keySet();
    Set<UUID> others = new HashSet<>(observations.keySet());
    writes.forEach(write -> others.add(write.allocation()));
    others.removeAll(own);
    others.removeAll(store.unknown(others));
    if (!others.isEmpty()) {
      throw new NotItsOwn(others.iterator().next());
    }
    writes.stream()
        .filter(write ->
            own.contains(write.allocation()) || write.action() == WriteRecord.Action.DEREGISTER)
        .forEach(store::record);
    // The node sends these once, so a row that was forgotten meanwhile must not cost the others.
    for (boolean saved = observations.isEmpty(); !saved; ) {
      renew();
      saved =
          store.save(
              store.load(observations.keySet()).stream()
                  .map(row ->
                      row.with(observations.getOrDefault(row.allocation(), row.observation())))
                  .toList());
    }
    return new Registrations.Receipt(store.unknown(strangers));
  }

  private void renew() {
    jdbc.sql(
            """
            INSERT INTO consul_lease
            SELECT id, :holder, :term, 0, now() + make_interval(secs => :seconds)
            FROM consul_agent WHERE id = :agent AND node = :holder
            ON CONFLICT (agent) DO UPDATE SET term = excluded.term, expires_at = excluded.expires_at\
            """)
        .param("agent", lease.agent().id())
        .param("holder", lease.holder())
        .param("term", lease.term())
        .param("seconds", LIFETIME.toSeconds())
        .update();
  }
}

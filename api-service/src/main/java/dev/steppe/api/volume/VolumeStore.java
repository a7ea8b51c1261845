package dev.steppe.api.volume;

import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.namespace.NamespaceOccupant;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.TopicVersion;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.volume.CsiVolume;
import dev.steppe.core.volume.DynamicVolume;
import dev.steppe.core.volume.StickySlot;
import dev.steppe.core.volume.VolumeCatalog;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads and writes registered volumes, and the ties of sticky slots. */
@Component
public class VolumeStore implements NamespaceOccupant {

  /** What ties a slot to a node. {@code volume} is empty for one of the node's settings. */
  public record Tie(
      UUID id, StickySlot slot, UUID node, String volume, UUID allocation, long createIndex) {}

  private record Loaded(TopicVersion version, VolumeCatalog catalog) {}

  private final JdbcClient jdbc;
  private final Topics topics;
  private final EvaluationQueue queue;
  private volatile Loaded cached =
      new Loaded(new TopicVersion(0, Instant.EPOCH), VolumeCatalog.EMPTY);

  VolumeStore(JdbcClient jdbc, Topics topics, EvaluationQueue queue) {
    this.jdbc = jdbc;
    this.topics = topics;
    this.queue = queue;
  }

  /** Call within a snapshot, or within a commit that has not yet written a volume. */
  public VolumeCatalog catalog() {
    TopicVersion version = topics.version(VolumeTopics.CATALOG);
    Loaded known = cached;
    if (known.version().equals(version)) {
      return known.catalog();
    }
    var catalog =
        VolumeCatalog.of(
            csi(NamespaceScope.ALL).stream().map(Stored::value).toList(),
            dynamic(NamespaceScope.ALL).stream().map(Stored::value).toList(),
            ties(NamespaceScope.ALL).stream().collect(Collectors.toMap(Tie::slot, Tie::node)));
    cached = new Loaded(version, catalog);
    return catalog;
  }

  /** The namespace {@code *} means all of them. */
  public List<Stored<CsiVolume>> csi(String namespace) {
    return read(CsiVolume.class, "csi_volume WHERE ? IN (namespace, '*')", namespace);
  }

  public Optional<Stored<CsiVolume>> csi(String namespace, String id) {
    return read(CsiVolume.class, "csi_volume WHERE namespace = ? AND id = ?", namespace, id)
        .stream()
        .findFirst();
  }

  public List<Stored<DynamicVolume>> dynamic(String namespace) {
    return read(DynamicVolume.class, "host_volume WHERE ? IN (namespace, '*')", namespace);
  }

  public Optional<Stored<DynamicVolume>> dynamic(String namespace, String id) {
    return read(DynamicVolume.class, "host_volume WHERE namespace = ? AND id = ?", namespace, id)
        .stream()
        .findFirst();
  }

  public List<Tie> ties(String namespace) {
    return jdbc.sql("SELECT * FROM sticky_claim WHERE ? IN (namespace, '*')")
        .param(namespace)
        .query((row, _) ->
            new Tie(
                row.getObject("id", UUID.class),
                new StickySlot(
                    new JobKey(row.getString("namespace"), row.getString("job_id")),
                    row.getString("group_name"),
                    row.getInt("slot"),
                    row.getString("source")),
                row.getObject("node_id", UUID.class),
                row.getString("volume_id"),
                row.getObject("allocation_id", UUID.class),
                row.getLong("create_index")))
        .list();
  }

  public void save(Commit commit, CsiVolume volume) {
    save(commit, "csi_volume", volume.namespace(), volume.id(), volume);
  }

  public void save(Commit commit, DynamicVolume volume) {
    save(commit, "host_volume", volume.namespace(), volume.id().toString(), volume);
  }

  public void remove(Commit commit, CsiVolume volume) {
    jdbc.sql("DELETE FROM csi_volume WHERE namespace = ? AND id = ?")
        .params(volume.namespace(), volume.id())
        .update();
    changed(commit);
  }

  /** The slots that were tied to it are free again. */
  public void remove(Commit commit, DynamicVolume volume) {
    jdbc.sql("DELETE FROM host_volume WHERE id = ?").param(volume.id().toString()).update();
    jdbc.sql("DELETE FROM sticky_claim WHERE volume_id = ?").param(volume.id().toString()).update();
    changed(commit);
  }

  /** A slot that is tied already stays as it is. */
  void tie(Commit commit, Allocation allocation, VolumeClaim claim) {
    int added =
        jdbc.sql(
                """
                INSERT INTO sticky_claim (id, namespace, job_id, group_name, slot, source, node_id, volume_id, allocation_id, create_index)
                VALUES (gen_random_uuid(), ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING\
                """)
            .params(
                allocation.job().namespace(),
                allocation.job().id(),
                allocation.group(),
                allocation.slot(),
                claim.source(),
                allocation.node(),
                claim.id(),
                allocation.id(),
                commit.index())
            .update();
    if (added > 0) {
      commit.touch(VolumeTopics.VOLUMES, VolumeTopics.CATALOG, Topic.FLEET);
    }
  }

  public void untie(Commit commit, Tie tie) {
    jdbc.sql("DELETE FROM sticky_claim WHERE id = ?").param(tie.id()).update();
    changed(commit);
  }

  @Override
  public Optional<String> remainsIn(String namespace) {
    return Stream.concat(
            csi(namespace).stream().map(each -> each.value().id()),
            dynamic(namespace).stream().map(each -> each.value().name()))
        .findFirst()
        .map("volumes, such as \"%s\""::formatted);
  }

  private void save(Commit commit, String table, String namespace, String id, Object volume) {
    jdbc.sql(
            """
            INSERT INTO %s (namespace, id, state, create_index, modify_index, created_at, modified_at)
            VALUES (:namespace, :id, :state::json, :index, :index, :now, :now)
            ON CONFLICT (namespace, id) DO UPDATE SET state = excluded.state, modify_index = :index, modified_at = :now\
            """
                .formatted(table))
        .param("namespace", namespace)
        .param("id", id)
        .param("state", Documents.write(volume))
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .update();
    changed(commit);
  }

  /** An instance that found no node may find one now, and a system job may qualify for more. */
  private void changed(Commit commit) {
    commit.touch(VolumeTopics.VOLUMES, VolumeTopics.CATALOG, Topic.FLEET, Topic.CAPACITY);
    queue.addBlockedAndSystem(commit.now());
  }

  private <T> List<Stored<T>> read(Class<T> type, String source, Object... arguments) {
    return jdbc.sql("SELECT * FROM " + source)
        .params(arguments)
        .query((row, _) -> Columns.stored(row, Documents.read(row.getString("state"), type)))
        .list();
  }
}

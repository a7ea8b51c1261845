package dev.steppe.api.node;

import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.IdRange;
import dev.steppe.api.platform.db.RowCache;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.Node;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads nodes. */
@Component
public class Nodes {

  private final JdbcClient jdbc;

  private final RowCache<StoredNode> parsed;

  Nodes(JdbcClient jdbc, Commits commits) {
    this.parsed = new RowCache<>(commits, Nodes::read);
    this.jdbc = jdbc;
  }

  public Optional<StoredNode> find(UUID id) {
    return present("id = ?", id).stream().findFirst();
  }

  List<StoredNode> findAll(Collection<UUID> ids) {
    return present("id = ANY (?)", (Object) ids.toArray(UUID[]::new));
  }

  public StoredNode get(UUID id) {
    return find(id).orElseThrow(() -> Refusal.notFound("node"));
  }

  /** In order of ID. */
  public List<StoredNode> list(String idPrefix) {
    return IdRange.startingWith(idPrefix)
        .map(range -> present("id BETWEEN ? AND ?", range.first(), range.last()))
        .orElse(List.of());
  }

  /** Those of the nodes that exist, or that were purged and still have allocations to describe. */
  public Map<UUID, Node> load(Collection<UUID> ids) {
    return loadStored(ids).stream()
        .map(StoredNode::node)
        .collect(Collectors.toMap(Node::id, node -> node));
  }

  /** A node's attributes are long and seldom change, so they are fetched only if they have. */
  private List<StoredNode> loadStored(Collection<UUID> ids) {
    return parsed.mostlyKnown(
        jdbc.sql(RowCache.STAMPS_FROM + "node WHERE id = ANY (?)")
            .param(ids.stream().distinct().toArray(UUID[]::new)),
        changed -> where("id = ANY (?)", (Object) changed.toArray(UUID[]::new)),
        stored -> stored.node().id());
  }

  public int count() {
    return jdbc.sql("SELECT count(*) FROM node WHERE NOT purged").query(Integer.class).single();
  }

  /** The nodes that had an allocation deleted after that commit. */
  public Set<UUID> collectedAfter(long index) {
    return jdbc.sql(
            "SELECT id FROM node WHERE greatest(modify_index, collected_index) > ? AND collected_index > ?")
        .params(index, index)
        .query((row, _) -> row.getObject(1, UUID.class))
        .set();
  }

  /** For each of the nodes, the last commit that deleted an allocation of its own. */
  public Map<UUID, Long> lastCollected(Collection<UUID> ids) {
    Map<UUID, Long> found = new HashMap<>();
    RowCallbackHandler add = row -> found.put(row.getObject(1, UUID.class), row.getLong(2));
    jdbc.sql("SELECT id, collected_index FROM node WHERE id = ANY (?)")
        .param(ids.toArray(UUID[]::new))
        .query(add);
    return found;
  }

  public List<StoredNode> draining() {
    return present("draining");
  }

  /** The nodes that changed, or had an allocation deleted, after that commit. */
  public List<StoredNode> changedAfter(long index) {
    return present("greatest(modify_index, collected_index) > ?", index);
  }

  private List<StoredNode> present(String condition, Object... arguments) {
    return where("NOT purged AND " + condition, arguments);
  }

  private List<StoredNode> where(String condition, Object... arguments) {
    return jdbc.sql(
            "SELECT id, state, last_drain, create_index, modify_index, modified_at FROM node WHERE %s ORDER BY id"
                .formatted(condition))
        .params(arguments)
        .query((row, _) -> parsed.read(row))
        .list();
  }

  private static StoredNode read(ResultSet row) throws SQLException {
    String lastDrain = row.getString("last_drain");
    return new StoredNode(
        Documents.read(row.getString("state"), Node.class),
        lastDrain == null ? null : Documents.read(lastDrain, LastDrain.class),
        row.getLong("create_index"),
        row.getLong("modify_index"));
  }
}

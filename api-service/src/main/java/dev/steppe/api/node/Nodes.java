package dev.steppe.api.node;

import dev.steppe.api.store.Documents;
import dev.steppe.api.store.IdRange;
import dev.steppe.api.store.Refusal;
import dev.steppe.core.cluster.Node;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads nodes. */
@Component
public class Nodes {
  private final JdbcClient jdbc;

  Nodes(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public Optional<StoredNode> find(UUID id) {
    return where("id = ?", id).stream().findFirst();
  }

  public StoredNode get(UUID id) {
    return find(id).orElseThrow(() -> Refusal.notFound("node"));
  }

  /** In order of ID. */
  public List<StoredNode> list(String idPrefix) {
    return IdRange.startingWith(idPrefix)
        .map(range -> where("id BETWEEN ? AND ?", range.first(), range.last()))
        .orElse(List.of());
  }

  /** Those of the nodes that exist. */
  public Map<UUID, Node> load(Collection<UUID> ids) {
    return where("id = ANY (?)", (Object) ids.stream().distinct().toArray(UUID[]::new)).stream()
        .map(StoredNode::node)
        .collect(Collectors.toMap(Node::id, node -> node));
  }

  public List<StoredNode> draining() {
    return where("draining");
  }

  /** The nodes that changed, or on which a claim changed, after that commit. */
  public List<StoredNode> changedAfter(long index) {
    return where("fleet_index > ?", index);
  }

  private List<StoredNode> where(String condition, Object... arguments) {
    return jdbc.sql(
            "SELECT state, last_drain, create_index, modify_index FROM node WHERE %s ORDER BY id"
                .formatted(condition))
        .params(arguments)
        .query((row, _) -> read(row))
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

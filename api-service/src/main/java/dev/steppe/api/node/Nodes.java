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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads nodes. */
@Component
public class Nodes {
  /** See {@link #removals}. */
  public record Removals(int nodesLeft, Set<UUID> collectedFrom) {}

  private final JdbcClient jdbc;

  private final RowCache<StoredNode> parsed;

  Nodes(JdbcClient jdbc, Commits commits) {
    this.parsed = new RowCache<>(commits, Nodes::read);
    this.jdbc = jdbc;
  }

  public Optional<StoredNode> find(UUID id) {
    return present("id = ?", id).stream().findFirst();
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
    return where("id = ANY (?)", (Object) ids.stream().distinct().toArray(UUID[]::new)).stream()
        .map(StoredNode::node)
        .collect(Collectors.toMap(Node::id, node -> node));
  }

  /**
   * How many nodes there are, and those of them that had an allocation deleted after that commit.
   */
  public Removals removals(long index) {
    return jdbc.sql(
            "SELECT count(*), coalesce(array_agg(id) FILTER (WHERE collected_index > ?), '{}') FROM node WHERE NOT purged")
        .param(index)
        .query((row, _) -> new Removals(row.getInt(1), Set.of((UUID[]) row.getArray(2).getArray())))
        .single();
  }

  public List<StoredNode> draining() {
    return present("draining");
  }

  /** The nodes that changed, or on which a claim changed, after that commit. */
  public List<StoredNode> changedAfter(long index) {
    return present("fleet_index > ?", index);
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

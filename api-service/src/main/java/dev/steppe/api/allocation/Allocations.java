package dev.steppe.api.allocation;

import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.JobOwned;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.IdRange;
import dev.steppe.api.platform.db.RowCache;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.ServiceHealth;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads allocations. Every list is in order of ID. */
@Component
public class Allocations implements JobOwned {
  private final JdbcClient jdbc;
  private final JobVersions versions;
  private final Nodes nodes;

  private final RowCache<StoredAllocation> parsed;

  Allocations(JdbcClient jdbc, JobVersions versions, Nodes nodes, Commits commits) {
    this.parsed = new RowCache<>(commits, Allocations::read);
    this.jdbc = jdbc;
    this.versions = versions;
    this.nodes = nodes;
  }

  public Optional<StoredAllocation> find(UUID id) {
    return load(List.of(id)).stream().findFirst();
  }

  public StoredAllocation get(UUID id) {
    return find(id).orElseThrow(() -> Refusal.notFound("alloc"));
  }

  @Override
  public In kind() {
    return In.ALLOCATION;
  }

  @Override
  public JobKey jobOf(UUID id) {
    return get(id).allocation().job();
  }

  /** Those of the allocations that exist. */
  public List<StoredAllocation> load(Collection<UUID> ids) {
    return ids.isEmpty() ? List.of() : where("id = ANY (?)", (Object) ids.toArray(UUID[]::new));
  }

  /** The namespace {@code *} means all of them. */
  public List<StoredAllocation> list(String namespace, String idPrefix) {
    return IdRange.startingWith(idPrefix)
        .map(range ->
            where(
                "id BETWEEN ? AND ? AND ? IN (namespace, '*')",
                range.first(),
                range.last(),
                namespace))
        .orElse(List.of());
  }

  public List<StoredAllocation> ofJob(StoredJob job) {
    return where("incarnation = ?", job.incarnation());
  }

  /** Includes those of purged jobs of that ID, which are kept until their tasks have exited. */
  public List<StoredAllocation> ofAnyJob(JobKey job) {
    return where("namespace = ? AND job_id = ?", job.namespace(), job.id());
  }

  public List<StoredAllocation> ofEvaluation(UUID evaluation) {
    return where("evaluation_id = ?", evaluation);
  }

  public List<StoredAllocation> onNode(UUID node) {
    return where("node_id = ?", node);
  }

  /** The allocations on these nodes whose processes may still be alive. */
  public List<StoredAllocation> holdingResourcesOn(Collection<UUID> nodeIds) {
    return nodeIds.isEmpty()
        ? List.of()
        : where("node_id = ANY (?) AND holds_resources", (Object) nodeIds.toArray(UUID[]::new));
  }

  /** The allocations on these nodes that changed after that commit. */
  public List<StoredAllocation> changedOn(Collection<UUID> nodeIds, long index) {
    return nodeIds.isEmpty()
        ? List.of()
        : where("node_id = ANY (?) AND modify_index > ?", nodeIds.toArray(UUID[]::new), index);
  }

  /**
   * The allocations that may be alive, or that still answer for their slots. Only those that
   * changed are read whole. Call within a snapshot.
   */
  public List<StoredAllocation> current() {
    List<StoredAllocation> found = new ArrayList<>();
    List<UUID> changed = new ArrayList<>();
    RowCallbackHandler take =
        row -> {
          UUID id = row.getObject("id", UUID.class);
          parsed.known(row).ifPresentOrElse(found::add, () -> changed.add(id));
        };
    jdbc.sql(
            "SELECT id, modify_index, modified_at FROM allocation WHERE holds_resources OR held_slot IS NOT NULL")
        .query(take);
    found.addAll(load(changed));
    found.sort(Comparator.comparing(StoredAllocation::id));
    return found;
  }

  /** Gives each allocation its job version and node. */
  public List<AssignedAllocation> assigned(Collection<StoredAllocation> allocations) {
    if (allocations.isEmpty()) {
      return List.of();
    }
    var versionsByKey =
        versions.load(allocations.stream().map(StoredAllocation::versionKey).toList());
    var nodesById =
        nodes.load(allocations.stream().map(stored -> stored.allocation().node()).toList());
    List<AssignedAllocation> assigned = new ArrayList<>();
    for (StoredAllocation stored : allocations) {
      Stored<JobVersion> version = versionsByKey.get(stored.versionKey());
      Node node = nodesById.get(stored.allocation().node());
      // Either goes only after the allocation itself was collected.
      if (version != null && node != null) {
        assigned.add(new AssignedAllocation(stored, version, node));
      }
    }
    return assigned;
  }

  private List<StoredAllocation> where(String condition, Object... arguments) {
    return jdbc.sql("SELECT * FROM allocation WHERE %s ORDER BY id".formatted(condition))
        .params(arguments)
        .query((row, _) -> parsed.read(row))
        .list();
  }

  private static StoredAllocation read(ResultSet row) throws SQLException {
    var allocation =
        new Allocation(
            row.getObject("id", UUID.class),
            new JobKey(row.getString("namespace"), row.getString("job_id")),
            row.getString("group_name"),
            row.getInt("slot"),
            row.getObject("node_id", UUID.class),
            Columns.instant(row, "created_at"),
            row.getObject("previous_id", UUID.class),
            Documents.read(row.getString("intent"), Intent.class),
            Documents.read(row.getString("report"), Report.class),
            Documents.read(row.getString("services"), ServiceHealth.class));
    return new StoredAllocation(
        allocation,
        row.getObject("incarnation", UUID.class),
        row.getObject("evaluation_id", UUID.class),
        row.getString("held_slot"),
        row.getLong("create_index"),
        row.getLong("modify_index"),
        Columns.instant(row, "modified_at"));
  }
}

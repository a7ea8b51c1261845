package dev.steppe.api.allocation;

import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.JobOwned;
import dev.steppe.api.platform.db.Batches;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.CreationOrder;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.util.ObjectUtils;

/** Reads allocations, in order of ID unless said otherwise. What includes past ones is a stream. */
@Component
public class Allocations implements JobOwned {
  /** The opposite of {@link Allocation#collectible}, as the index allocation_by_job spells it. */
  private static final String CURRENT = "(holds_resources OR held_slot IS NOT NULL)";

  /** Comes before every commit. */
  public static final long EVERYTHING = -1;

  private static final int RECENT = 50;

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
  public Stream<StoredAllocation> list(String namespace, String idPrefix, CreationOrder from) {
    return IdRange.startingWith(idPrefix)
        .map(range ->
            stream(
                from,
                "id BETWEEN ? AND ? AND ? IN (namespace, '*')",
                range.first(),
                range.last(),
                namespace))
        .orElseGet(Stream::empty);
  }

  public Stream<StoredAllocation> ofJob(StoredJob job) {
    return stream("incarnation = ?", job.incarnation());
  }

  /** Those that may be alive, or that still answer for their slots. */
  public List<StoredAllocation> currentOf(StoredJob job) {
    return where("incarnation = ? AND %s = true".formatted(CURRENT), job.incarnation());
  }

  /** Some of the others, newest first. */
  public List<StoredAllocation> pastOf(StoredJob job, int offset, int limit) {
    return select(
        "incarnation = ? AND %s = false ORDER BY create_index DESC, id OFFSET ? LIMIT ?"
            .formatted(CURRENT),
        job.incarnation(),
        offset,
        limit);
  }

  public int countPastOf(StoredJob job) {
    return jdbc.sql(
            "SELECT count(*) FROM allocation WHERE incarnation = ? AND %s = false"
                .formatted(CURRENT))
        .param(job.incarnation())
        .query(Integer.class)
        .single();
  }

  /**
   * Each job's current ones, and its last few past ones, which a command may still name. Call
   * within a snapshot.
   */
  public List<StoredAllocation> recentOf(List<StoredJob> jobs) {
    return mostlyKnown(
        """
        unnest(?::uuid[]) AS wanted (job), LATERAL (
          SELECT id, modify_index, modified_at FROM allocation WHERE incarnation = job AND %1$s = true UNION ALL
          (SELECT id, modify_index, modified_at FROM allocation WHERE incarnation = job AND %1$s = false
            ORDER BY create_index DESC, id LIMIT %2$d)) AS recent ORDER BY id\
        """
            .formatted(CURRENT, RECENT),
        (Object) jobs.stream().map(StoredJob::incarnation).toArray(UUID[]::new));
  }

  /** Includes those of purged jobs of that ID, which are kept until their tasks have exited. */
  public Stream<StoredAllocation> ofAnyJob(JobKey job) {
    return stream("namespace = ? AND job_id = ?", job.namespace(), job.id());
  }

  public Stream<StoredAllocation> ofEvaluation(UUID evaluation) {
    return stream("evaluation_id = ?", evaluation);
  }

  public Stream<StoredAllocation> onNode(UUID node) {
    return stream("node_id = ?", node);
  }

  /** Those that hold nothing on the node any longer, newest first. */
  public Stream<StoredAllocation> endedOn(UUID node) {
    return stream(CreationOrder.NEWEST_FIRST, "node_id = ? AND NOT holds_resources", node);
  }

  /** The node of each of the allocations that exist. */
  public Map<UUID, UUID> nodesOf(Collection<UUID> ids) {
    Map<UUID, UUID> found = new HashMap<>();
    if (!ids.isEmpty()) {
      RowCallbackHandler add =
          row -> found.put(row.getObject(1, UUID.class), row.getObject(2, UUID.class));
      jdbc.sql("SELECT id, node_id FROM allocation WHERE id = ANY (?)")
          .param(ids.toArray(UUID[]::new))
          .query(add);
    }
    return found;
  }

  /** The allocations on these nodes whose processes may still be alive. */
  public List<StoredAllocation> holdingResourcesOn(Collection<UUID> nodeIds) {
    return nodeIds.isEmpty()
        ? List.of()
        : where("node_id = ANY (?) AND holds_resources", (Object) nodeIds.toArray(UUID[]::new));
  }

  /** Those that are new since that commit, or that ask or hold something else on their nodes. */
  public List<StoredAllocation> newsAfter(long index) {
    return where("news_index > ?", index);
  }

  /**
   * The same for some nodes, each after a commit of its own. {@link #EVERYTHING} leaves out those
   * that have ended, unless they are {@code named}.
   */
  public List<StoredAllocation> newsAfter(Map<UUID, Long> indexes, Collection<UUID> named) {
    return jdbc.sql(
            """
            SELECT allocation.* FROM unnest(?::uuid[], ?::bigint[]) AS asked (node, after), LATERAL (
              SELECT * FROM allocation WHERE node_id = node AND news_index > after
                AND (after >= 0 OR holds_resources OR status = 'LOST' OR id = ANY (?)) ORDER BY id) AS allocation\
            """)
        .param(indexes.keySet().toArray(UUID[]::new))
        .param(indexes.values().toArray(Long[]::new))
        .param(named.toArray(UUID[]::new))
        .query((row, _) -> parsed.read(row))
        .list();
  }

  void written(StoredAllocation stored) {
    parsed.put(stored.id(), stored.modifyIndex(), stored.modifiedAt(), stored);
  }

  /**
   * The allocations that may be alive, or that still answer for their slots, in any order. Call
   * within a snapshot.
   */
  public List<StoredAllocation> current() {
    return mostlyKnown("allocation WHERE " + CURRENT);
  }

  private List<StoredAllocation> mostlyKnown(String source, Object... arguments) {
    return parsed.mostlyKnown(
        jdbc.sql(RowCache.STAMPS_FROM + source).params(arguments),
        this::load,
        StoredAllocation::id);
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

  private Stream<StoredAllocation> stream(String condition, Object... arguments) {
    return Batches.read(
        new UUID(0, 0),
        from ->
            select(
                condition + " AND id >= ? ORDER BY id" + Batches.LIMIT,
                ObjectUtils.addObjectToArray(arguments, from)),
        StoredAllocation::id);
  }

  private Stream<StoredAllocation> stream(
      CreationOrder from, String condition, Object... arguments) {
    return Batches.read(
        from,
        at ->
            select(
                condition + at.sql(),
                Stream.concat(Stream.of(arguments), at.parameters().stream()).toArray()),
        last -> from.at(last.createIndex(), last.id()));
  }

  private List<StoredAllocation> where(String condition, Object... arguments) {
    return select(condition + " ORDER BY id", arguments);
  }

  private List<StoredAllocation> select(String clauses, Object... arguments) {
    return jdbc.sql("SELECT * FROM allocation WHERE " + clauses)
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

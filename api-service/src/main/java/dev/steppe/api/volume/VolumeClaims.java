package dev.steppe.api.volume;

import dev.steppe.api.allocation.AllocationListener;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.volume.StoredClaim.Stage;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.PluginInstance;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.VolumeClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps claims in step with allocations, in the commits that place, end and lose them. */
@Component
public class VolumeClaims implements AllocationListener {
  /** How long a drain keeps a node's plugins for a volume that they fail to give back. */
  private static final Duration DRAIN_PATIENCE = Duration.ofMinutes(1);

  private final JdbcClient jdbc;
  private final VolumeStore volumes;

  VolumeClaims(JdbcClient jdbc, VolumeStore volumes) {
    this.jdbc = jdbc;
    this.volumes = volumes;
  }

  @Override
  public void changed(Commit commit, List<AssignedAllocation> allocations) {
    for (AssignedAllocation assigned : allocations) {
      Allocation allocation = assigned.allocation();
      // No decision marks a purged job's allocation as lost.
      boolean held =
          allocation.holdsResources()
              && (allocation.live() || assigned.node().status() == Node.Status.READY);
      for (VolumeClaim claim : allocation.intent().grant().volumes()) {
        if (claim.sticky() && held && assigned.stored().createIndex() == commit.index()) {
          volumes.tie(commit, allocation, claim);
        }
        if (claim.kind() != VolumeClaim.Kind.STATIC
            && (held ? hold(commit, assigned, claim) : free(commit, allocation, claim))) {
          commit.touch(VolumeTopics.VOLUMES);
        }
      }
    }
  }

  public List<StoredClaim> on(String namespace, String volume) {
    return where("namespace = ? AND volume_id = ?", namespace, volume);
  }

  /** By namespace and volume ID. The namespace {@code *} means all of them. */
  public Map<List<String>, List<StoredClaim>> byVolume(String namespace) {
    return where("? IN (namespace, '*')", namespace).stream()
        .collect(
            Collectors.groupingBy(each -> List.of(each.claim().namespace(), each.claim().id())));
  }

  public Optional<StoredClaim> find(UUID allocation, String name) {
    return where("allocation_id = ? AND name = ?", allocation, name).stream().findFirst();
  }

  /**
   * Those that are to be given back. One whose volume a restore has lost waits for it to be
   * registered again.
   */
  public List<StoredClaim> due(Instant now) {
    return where(
        "NOT held AND busy_until <= ? AND (namespace, volume_id) IN (SELECT namespace, id FROM csi_volume)",
        Columns.timestamp(now));
  }

  /** Whether the node's plugins are still needed, for what has ended there. */
  public boolean areLeaving(UUID node, Instant now) {
    return !where(
            "NOT held AND node_id = ? AND freed_at > ?",
            node,
            Columns.timestamp(now.minus(DRAIN_PATIENCE)))
        .isEmpty();
  }

  public void save(Commit commit, StoredClaim stored) {
    jdbc.sql(
            """
            INSERT INTO volume_claim (allocation_id, name, namespace, volume_id, node_id, claim, held, stage, provider_node, busy_until, problem)
            VALUES (?, ?, ?, ?, ?, ?::json, ?, ?, ?, ?, ?)
            ON CONFLICT (allocation_id, name) DO UPDATE SET stage = excluded.stage, provider_node = excluded.provider_node,
              busy_until = excluded.busy_until, problem = excluded.problem\
            """)
        .params(
            stored.allocation(),
            stored.claim().name(),
            stored.claim().namespace(),
            stored.claim().id(),
            stored.node(),
            Documents.write(stored.claim()),
            stored.held(),
            stored.stage().name(),
            stored.providerNode(),
            Columns.timestamp(stored.busyUntil()),
            stored.problem().replace('\0', ' '))
        .update();
    commit.touch(VolumeTopics.VOLUMES);
  }

  public void remove(Commit commit, StoredClaim stored) {
    jdbc.sql("DELETE FROM volume_claim WHERE allocation_id = ? AND name = ?")
        .params(stored.allocation(), stored.claim().name())
        .update();
    commit.touch(VolumeTopics.VOLUMES);
  }

  /** What runs has its volumes, though a restored database may not have seen them given. */
  private boolean hold(Commit commit, AssignedAllocation assigned, VolumeClaim claim) {
    Allocation allocation = assigned.allocation();
    boolean inUse =
        claim.kind() == VolumeClaim.Kind.CSI
            && allocation.report().status() == Report.Status.RUNNING;
    boolean news =
        find(allocation.id(), claim.name())
            .map(known -> inUse && known.stage() == Stage.CLAIMED)
            .orElse(true);
    if (news) {
      String providerNode =
          assigned
              .node()
              .profile()
              .mounter(claim.plugin())
              .map(PluginInstance.NodeService::id)
              .orElse("");
      save(
          commit,
          new StoredClaim(
              allocation.id(),
              allocation.node(),
              claim,
              true,
              inUse ? Stage.IN_USE : Stage.CLAIMED,
              providerNode,
              Instant.EPOCH,
              ""));
    }
    return news;
  }

  private boolean free(Commit commit, Allocation allocation, VolumeClaim claim) {
    int unused =
        jdbc.sql(
                "DELETE FROM volume_claim WHERE allocation_id = ? AND name = ? AND stage = 'CLAIMED'")
            .params(allocation.id(), claim.name())
            .update();
    int used =
        jdbc.sql(
                "UPDATE volume_claim SET held = false, freed_at = ? WHERE allocation_id = ? AND name = ? AND held")
            .params(Columns.timestamp(commit.now()), allocation.id(), claim.name())
            .update();
    return unused + used > 0;
  }

  private List<StoredClaim> where(String condition, Object... arguments) {
    return jdbc.sql(
            "SELECT * FROM volume_claim WHERE " + condition + " ORDER BY allocation_id, name")
        .params(arguments)
        .query((row, _) ->
            new StoredClaim(
                row.getObject("allocation_id", UUID.class),
                row.getObject("node_id", UUID.class),
                Documents.read(row.getString("claim"), VolumeClaim.class),
                row.getBoolean("held"),
                Stage.valueOf(row.getString("stage")),
                row.getString("provider_node"),
                Columns.instant(row, "busy_until"),
                row.getString("problem")))
        .list();
  }
}

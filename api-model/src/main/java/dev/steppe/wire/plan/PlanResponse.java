package dev.steppe.wire.plan;

import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a change would do, from its first action to its last. Secrets are masked.
 *
 * @param diff null unless asked for
 * @param failedTgAllocs by group, why an instance of any wave would find no node; null if all would
 * @param jobModifyIndex the job's index now, or 0 for a new job
 * @param warnings for Nomad's CLI: the notices, waves, reasons and Consul effects as one text
 * @param verdict (Steppe) {@code no-change}, {@code changes} or {@code would-not-complete}
 * @param planDigest (Steppe) pass it to register to have exactly this plan applied; empty for an
 *     operation's plan
 * @param before (Steppe) the whole job now; null for a new job
 * @param after (Steppe) the whole job afterwards
 * @param groups (Steppe) each group's part, by name
 * @param forecast (Steppe) the figures for all groups together
 * @param waves (Steppe) the actions in the order in which they will be taken
 * @param consulEffects (Steppe) what Consul will see
 * @param notices (Steppe) what the job's author may not expect
 */
@Wire
public record PlanResponse(
    @Nullable JobDiffView diff,
    PlanAnnotations annotations,
    @Nullable Map<String, PlacementMetrics> failedTgAllocs,
    long jobModifyIndex,
    String warnings,
    @Nullable Instant nextPeriodicLaunch,
    String verdict,
    String planDigest,
    @Nullable JobDocument before,
    JobDocument after,
    Map<String, GroupPlanView> groups,
    Forecast forecast,
    List<WaveView> waves,
    List<ConsulEffectView> consulEffects,
    List<Notice> notices) {

  /** Each group's totals, and the allocations that would be evicted. */
  @Wire
  public record PlanAnnotations(
      Map<String, DesiredUpdates> desiredTgUpdates, List<PreemptedAllocation> preemptedAllocs) {}

  /**
   * An allocation of another job that would make way.
   *
   * @param id empty for one that the rollout itself would start first
   * @param moves (Steppe) it finds room elsewhere at once
   */
  @Wire
  public record PreemptedAllocation(
      String id,
      String name,
      String namespace,
      String jobId,
      String taskGroup,
      String nodeName,
      boolean moves) {}

  /** Totals over the whole rollout, in which each instance counts once. */
  @Wire
  public record DesiredUpdates(
      int place,
      int canary,
      int destructiveUpdate,
      int inPlaceUpdate,
      int migrate,
      int stop,
      int ignore) {}

  /**
   * What happens to some instances of one service.
   *
   * @param kind {@code register}, {@code update}, {@code deregister} or {@code lose-outside-tags}
   * @param details what an update changes, or the tags that are lost
   */
  @Wire
  public record ConsulEffectView(
      String kind,
      String group,
      String service,
      int instances,
      List<String> details,
      String description) {}

  /** A warning, of one of the kinds that the manual lists. */
  @Wire
  public record Notice(String kind, String message) {}
}

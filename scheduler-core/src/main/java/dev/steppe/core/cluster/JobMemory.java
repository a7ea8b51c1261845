package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What the scheduler must remember about a job, since it may not be guessed from the allocations
 * that happen to survive.
 *
 * @param promoted what each group runs outside its canaries
 * @param stableVersions the latest {@link #MAX_STABLE_VERSIONS} stable versions, in rising order
 * @param halted the last rollout failed and was not reverted, so every instance keeps its version
 * @param scaled the groups whose count was set by a scale, and not by a file
 * @param queued for each group that has any, how many instances wait for room
 * @param queuedFor for the same groups, what keeps them off every node
 * @param waits the instances that wait for a turn, and why
 * @param calledOff why the last restart or rebalance did not run to its end, or empty
 * @param preemptions the room that it wants from other jobs
 */
public record JobMemory(
    Map<String, Promoted> promoted,
    List<Long> stableVersions,
    boolean halted,
    List<String> scaled,
    Map<String, Integer> queued,
    Map<String, String> queuedFor,
    List<TurnWait> waits,
    String calledOff,
    List<Preemption> preemptions) {

  public static final int MAX_STABLE_VERSIONS = 3;

  /**
   * A group's last promoted version, and how many slots the group has meanwhile.
   *
   * @param scaledUp whether the count has ever been raised, which explains a slot that is new
   */
  public record Promoted(long version, int count, boolean scaledUp) {
    public Promoted then(long version, int count) {
      return new Promoted(version, count, scaledUp || count > this.count);
    }
  }

  public JobMemory {
    promoted = Copy.sorted(promoted);
    stableVersions = List.copyOf(stableVersions);
    scaled = scaled.stream().sorted().toList();
    queued = Copy.sorted(queued);
    queuedFor = Copy.sorted(Objects.requireNonNullElse(queuedFor, Map.of()));
    waits = List.copyOf(Objects.requireNonNullElse(waits, List.of()));
    calledOff = Objects.requireNonNullElse(calledOff, "");
    preemptions = List.copyOf(Objects.requireNonNullElse(preemptions, List.of()));
  }

  /** With nothing that waits for a turn. */
  public JobMemory(
      Map<String, Promoted> promoted,
      List<Long> stableVersions,
      boolean halted,
      List<String> scaled,
      Map<String, Integer> queued) {
    this(promoted, stableVersions, halted, scaled, queued, Map.of(), List.of(), "", List.of());
  }
}

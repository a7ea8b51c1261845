package dev.steppe.api.evaluation;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.JobType;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The record of one decision. It is written in the same commit as the decision, so none is ever
 * pending; a blocked one stands for the instances that wait for room.
 *
 * @param deployment the deployment that a client should follow next
 * @param blocked the blocked evaluation that this one left behind
 * @param previous for a blocked evaluation, the one that left it behind
 */
public record Evaluation(
    UUID id,
    JobKey job,
    JobType type,
    int priority,
    Trigger trigger,
    Status status,
    long jobModifyIndex,
    @Nullable UUID deployment,
    @Nullable UUID blocked,
    @Nullable UUID previous,
    Map<String, Outcome.Unplaced> unplaced) {

  public enum Status {
    COMPLETE,
    BLOCKED;

    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Evaluation {
    unplaced = Collections.unmodifiableMap(new TreeMap<>(unplaced));
  }

  /** The blocked evaluation that this one leaves behind. */
  public Evaluation waiting(UUID blockedId) {
    return new Evaluation(
        blockedId,
        job,
        type,
        priority,
        Trigger.QUEUED_ALLOCATIONS,
        Status.BLOCKED,
        jobModifyIndex,
        null,
        null,
        id,
        unplaced);
  }

  /** This blocked evaluation once a later one has taken over. */
  public Evaluation superseded() {
    return new Evaluation(
        id,
        job,
        type,
        priority,
        trigger,
        Status.COMPLETE,
        jobModifyIndex,
        deployment,
        blocked,
        previous,
        Map.of());
  }
}

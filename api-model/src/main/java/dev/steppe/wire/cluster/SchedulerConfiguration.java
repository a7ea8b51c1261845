package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/**
 * How the cluster schedules. Only preemption can be changed: any other field may be left out, or be
 * as it is read.
 */
@Wire
public record SchedulerConfiguration(
    @Nullable String schedulerAlgorithm,
    @Nullable PreemptionConfig preemptionConfig,
    @Nullable Boolean memoryOversubscriptionEnabled,
    boolean rejectJobRegistration,
    boolean pauseEvalBroker,
    long createIndex,
    long modifyIndex) {

  /** The types of job that may evict those of lower priority. */
  @Wire
  public record PreemptionConfig(
      boolean systemSchedulerEnabled,
      boolean sysBatchSchedulerEnabled,
      boolean batchSchedulerEnabled,
      boolean serviceSchedulerEnabled) {}

  /** The answer to a read. */
  @Wire
  public record SchedulerConfigurationResponse(SchedulerConfiguration schedulerConfig) {}

  /** The answer to a write, which is not {@code updated} if {@code cas} was not the index. */
  @Wire
  public record SchedulerUpdateResponse(boolean updated, long index) {}
}

package dev.steppe.wire.evaluation;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One decision of the scheduler about a job.
 *
 * @param status {@code complete}, or {@code blocked} while instances wait for room
 * @param blockedEval the evaluation that waits for room on behalf of this one, or empty
 * @param failedTgAllocs by group, why instances found no node; null if all did
 */
@Wire
public record EvaluationView(
    String id,
    String namespace,
    String jobId,
    String type,
    int priority,
    String triggeredBy,
    String status,
    String statusDescription,
    String deploymentId,
    String blockedEval,
    String previousEval,
    long jobModifyIndex,
    @Nullable Map<String, PlacementMetrics> failedTgAllocs,
    Map<String, Integer> queuedAllocations,
    long createIndex,
    long modifyIndex,
    long createTime,
    long modifyTime) {}

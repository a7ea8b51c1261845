package dev.steppe.wire.plan;

import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.json.Wire;
import java.util.Map;

/**
 * How one of several jobs would be placed.
 *
 * @param nowhere it is a system job that no node suits
 * @param failedTgAllocs by group, why instances would find no node
 */
@Wire
public record JobFit(
    String namespace,
    String jobId,
    boolean nowhere,
    Map<String, PlacementMetrics> failedTgAllocs) {}

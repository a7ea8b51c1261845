package dev.steppe.core.schedule;

import java.time.Instant;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * All that a decision takes from outside.
 *
 * @param watchingSince since when the control plane has been able to see health; no deadline counts
 *     the time before it
 * @param ids gives the IDs of new allocations and deployments
 */
public record Context(Instant now, Instant watchingSince, Supplier<UUID> ids) {}

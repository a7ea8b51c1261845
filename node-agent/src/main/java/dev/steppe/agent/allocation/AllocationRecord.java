package dev.steppe.agent.allocation;

import dev.steppe.agent.supervision.Progress;
import dev.steppe.core.cluster.Report;
import dev.steppe.wire.protocol.Assignment;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that the agent needs to carry on with an allocation after its own death.
 *
 * @param report the latest one, which the servers may not have yet
 * @param goneSince since when the servers no longer know the allocation
 */
record AllocationRecord(
    UUID cluster,
    Assignment assignment,
    Progress progress,
    Report report,
    @Nullable Instant goneSince) {}

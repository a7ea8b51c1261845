package dev.steppe.wire.protocol;

import java.util.UUID;

/**
 * Names one version of a job, whose content never changes.
 *
 * @param incarnation tells a job from an earlier one of the same name that was purged
 */
public record JobRef(UUID incarnation, long version) {}

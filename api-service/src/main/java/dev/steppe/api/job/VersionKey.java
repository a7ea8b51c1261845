package dev.steppe.api.job;

import java.util.UUID;

/** Names one job version for ever, even if its job is purged and made anew. */
public record VersionKey(UUID incarnation, long number) {}

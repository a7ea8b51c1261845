package dev.steppe.api.job;

import dev.steppe.core.cluster.JobState;

/** What an event keeps of a job. The version holds the rest, and never changes. */
public record JobEvent(
    VersionKey version, JobState.Status status, long createIndex, boolean purged) {}

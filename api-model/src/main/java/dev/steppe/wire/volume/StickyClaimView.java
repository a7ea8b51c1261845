package dev.steppe.wire.volume;

import dev.steppe.wire.json.Wire;

/** The tie between one instance of a group and its sticky host volume. */
@Wire
public record StickyClaimView(
    String id,
    String namespace,
    String jobId,
    String taskGroupName,
    int index,
    String allocId,
    String volumeId,
    String volumeName,
    String nodeId,
    long createIndex) {}

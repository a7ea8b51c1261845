package dev.steppe.wire.volume;

import dev.steppe.wire.json.Wire;

/** A volume in a list. What its type does not have is empty. */
@Wire
public record VolumeStub(
    String id,
    String name,
    String namespace,
    String pluginId,
    String externalId,
    String accessMode,
    String attachmentMode,
    boolean schedulable,
    long currentReaders,
    long currentWriters,
    String nodeId,
    String nodePool,
    String state,
    long capacityBytes,
    long createIndex,
    long modifyIndex) {}

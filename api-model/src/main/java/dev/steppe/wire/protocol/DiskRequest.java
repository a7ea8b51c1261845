package dev.steppe.wire.protocol;

import java.util.UUID;

/** Asks for the migrating disk that one of the node's own allocations is to take over. */
public record DiskRequest(UUID allocation) {}

package dev.steppe.wire.node;

import dev.steppe.wire.json.Wire;

/** The answer to a change of a node. */
@Wire
public record NodeWriteResponse(long nodeModifyIndex, long index) {}

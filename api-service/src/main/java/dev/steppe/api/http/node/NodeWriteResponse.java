package dev.steppe.api.http.node;

import dev.steppe.api.http.json.Wire;

/** The answer to a change of a node. */
@Wire
public record NodeWriteResponse(long nodeModifyIndex, long index) {}

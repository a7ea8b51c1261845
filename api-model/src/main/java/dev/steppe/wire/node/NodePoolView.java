package dev.steppe.wire.node;

import dev.steppe.wire.json.Wire;

/** A set of nodes that a job can ask for. A pool exists as long as a node names it. */
@Wire
public record NodePoolView(String name, String description) {}

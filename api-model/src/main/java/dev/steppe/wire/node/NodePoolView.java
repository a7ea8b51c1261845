package dev.steppe.wire.node;

import dev.steppe.wire.json.Wire;
import java.util.Map;

/** A set of nodes that a job can ask for. */
@Wire
public record NodePoolView(
    String name,
    String description,
    Map<String, String> meta,
    long createIndex,
    long modifyIndex) {}

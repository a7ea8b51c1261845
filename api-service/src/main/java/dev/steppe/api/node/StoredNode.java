package dev.steppe.api.node;

import dev.steppe.core.cluster.Node;
import org.jspecify.annotations.Nullable;

/** A node as it stands, with how its last drain went. */
public record StoredNode(
    Node node, @Nullable LastDrain lastDrain, long createIndex, long modifyIndex) {}

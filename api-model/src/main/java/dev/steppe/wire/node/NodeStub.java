package dev.steppe.wire.node;

import dev.steppe.wire.json.Wire;
import java.util.Map;

/** A node in a list. */
@Wire
public record NodeStub(
    String id,
    String name,
    String address,
    String datacenter,
    String nodePool,
    String nodeClass,
    String version,
    String status,
    String statusDescription,
    String schedulingEligibility,
    boolean drain,
    Map<String, NodeView.DriverInfo> drivers,
    Map<String, String> attributes,
    NodeView.NodeResources nodeResources,
    long createIndex,
    long modifyIndex) {}

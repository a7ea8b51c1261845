package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import java.util.List;

/** A named set of policies. */
@Wire
public record RoleView(
    String id,
    String name,
    String description,
    List<PolicyLink> policies,
    long createIndex,
    long modifyIndex) {}

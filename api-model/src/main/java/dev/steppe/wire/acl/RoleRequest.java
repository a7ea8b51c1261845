package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A role to make or change. */
@Wire(skipping = RoleView.class)
public record RoleRequest(
    @Nullable String id,
    @Nullable String name,
    @Nullable String description,
    @Nullable List<PolicyLink> policies) {}

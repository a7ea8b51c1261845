package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;

/** One of a token's roles. */
@Wire
public record RoleLink(String id, String name) {}

package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;

/** Where a person's browser goes to sign in. */
@Wire
public record AuthUrlResponse(String authUrl) {}

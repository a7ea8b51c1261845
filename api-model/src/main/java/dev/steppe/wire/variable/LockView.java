package dev.steppe.wire.variable;

import dev.steppe.wire.json.Wire;

/** The lock on a variable. Durations are text, such as {@code 15s}. */
@Wire
public record LockView(String id, String ttl, String lockDelay) {}

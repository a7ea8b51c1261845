package dev.steppe.wire.variable;

import dev.steppe.wire.json.Wire;

/** The key that a rotation made. */
@Wire
public record RotateResponse(RootKeyView key) {}

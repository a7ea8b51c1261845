package dev.steppe.wire.deployment;

import dev.steppe.wire.json.Wire;

/** Pauses a deployment, or resumes it if {@code pause} is false. */
@Wire
public record PauseRequest(boolean pause) {}

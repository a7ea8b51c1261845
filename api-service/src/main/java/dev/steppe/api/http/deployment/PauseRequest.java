package dev.steppe.api.http.deployment;

import dev.steppe.api.http.json.Wire;

/** Pauses a deployment, or resumes it if {@code pause} is false. */
@Wire
public record PauseRequest(boolean pause) {}

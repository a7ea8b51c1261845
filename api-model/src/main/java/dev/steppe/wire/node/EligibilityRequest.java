package dev.steppe.wire.node;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** Says whether a node takes new work: {@code eligible} or {@code ineligible}. */
@Wire
public record EligibilityRequest(@Nullable String eligibility) {}

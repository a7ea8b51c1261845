package dev.steppe.api.http.node;

import dev.steppe.api.http.json.Wire;
import org.jspecify.annotations.Nullable;

/** Says whether a node takes new work: {@code eligible} or {@code ineligible}. */
@Wire
public record EligibilityRequest(@Nullable String eligibility) {}

package dev.steppe.wire.job;

import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** A job to check without running it. */
@Wire(skipping = RegisterRequest.class)
public record ValidateRequest(@Nullable JobDocument job) {}

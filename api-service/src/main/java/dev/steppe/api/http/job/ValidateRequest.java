package dev.steppe.api.http.job;

import dev.steppe.api.http.json.JobDocument;
import dev.steppe.api.http.json.Wire;
import org.jspecify.annotations.Nullable;

/** A job to check without running it. */
@Wire
public record ValidateRequest(@Nullable JobDocument job) {}

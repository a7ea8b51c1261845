package dev.steppe.wire.plan;

import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Jobs that do not run yet, to be placed together. */
@Wire
public record FitRequest(@Nullable List<JobDocument> jobs) {}

package dev.steppe.core.job.diff;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One block before and after. It is missing on at most one side. */
record Pair<R extends Record>(@Nullable R before, @Nullable R after) {
  R either() {
    return Objects.requireNonNull(after == null ? before : after);
  }
}

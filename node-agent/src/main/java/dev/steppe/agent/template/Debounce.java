package dev.steppe.agent.template;

import dev.steppe.jobspec.job.Template;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A template's {@code wait}: a result must hold still for a time, but not for ever. */
final class Debounce {
  private static final int USUAL_MAX_IN_MINS = 4;
  private static final Duration LONGEST = Duration.ofDays(365);

  private final Duration min;
  private final Duration max;
  private String pending = "";
  private long firstChange;
  private long lastChange;

  Debounce(Template.@Nullable Wait wait) {
    Duration least = wait == null ? null : wait.min();
    Duration most = wait == null ? null : wait.max();
    this.min = least == null ? Duration.ZERO : Collections.min(List.of(least, LONGEST));
    this.max = most == null || most.isZero() ? min.multipliedBy(USUAL_MAX_IN_MINS) : most;
  }

  /** How much longer the result with this digest must wait. */
  Duration left(String digest, long nanoTime) {
    if (!digest.equals(pending)) {
      firstChange = pending.isEmpty() ? nanoTime : firstChange;
      lastChange = nanoTime;
      pending = digest;
    }
    return Collections.min(
        List.of(min.minusNanos(nanoTime - lastChange), max.minusNanos(nanoTime - firstChange)));
  }

  void reset() {
    pending = "";
  }
}

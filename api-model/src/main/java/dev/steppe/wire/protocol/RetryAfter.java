package dev.steppe.wire.protocol;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The header in which a server says when to come back. */
public final class RetryAfter {
  public static final String HEADER = "Retry-After";

  private RetryAfter() {}

  /**
   * How long to wait: what the header says and up to half as much again, so that those who were
   * refused together do not return together. Empty unless it is a number of seconds.
   *
   * @param chance from 0 to 1
   */
  public static Optional<Duration> pause(@Nullable String header, double chance) {
    return Optional.ofNullable(header)
        .filter(seconds -> seconds.matches("[0-9]{1,9}"))
        .map(seconds -> Math.max(1, Long.parseLong(seconds)))
        .map(seconds -> Duration.ofMillis((long) (seconds * (1000 + 500 * chance))));
  }
}

package dev.steppe.core.schedule;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

final class Times {

  private Times() {}

  static Instant latest(Instant known, @Nullable Instant other) {
    return other != null && other.isAfter(known) ? other : known;
  }
}

package dev.steppe.ui.page;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A time, exactly and in words. The words are coarse, so that an idle page seldom changes. */
public record RelativeTime(Instant exact, String words) {
  public static RelativeTime of(Instant at, Instant now) {
    Duration gap = Duration.between(at, now).abs();
    boolean ahead = at.isAfter(now);
    String words;
    if (gap.toMinutes() == 0) {
      words = ahead ? "within a minute" : "just now";
    } else {
      words = ahead ? "in " + rounded(gap) : rounded(gap) + " ago";
    }
    return new RelativeTime(at.truncatedTo(ChronoUnit.SECONDS), words);
  }

  private static String rounded(Duration gap) {
    if (gap.toHours() == 0) {
      return gap.toMinutes() + " min";
    }
    return gap.toDays() < 2 ? gap.toHours() + " h" : gap.toDays() + " days";
  }
}

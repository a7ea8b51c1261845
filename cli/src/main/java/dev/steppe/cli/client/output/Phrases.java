package dev.steppe.cli.client.output;

import dev.steppe.jobspec.text.Durations;
import dev.steppe.wire.json.WireJson;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;

/** Times and counts in words. */
public final class Phrases {
  private Phrases() {}

  public static String time(Instant time) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
        time.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneId.systemDefault()));
  }

  public static String time(long unixNanos) {
    return time(WireJson.instant(unixNanos));
  }

  public static String ago(long unixNanos) {
    Duration age = Duration.between(WireJson.instant(unixNanos), Instant.now());
    if (age.toDays() > 1) {
      return age.toDays() + "d ago";
    }
    return Durations.format(
            age.isNegative()
                ? Duration.ZERO
                : age.truncatedTo(age.toHours() > 0 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS))
        + " ago";
  }

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}

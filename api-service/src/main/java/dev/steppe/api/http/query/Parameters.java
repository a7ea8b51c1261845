package dev.steppe.api.http.query;

import dev.steppe.api.store.Refusal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's query parameters, read as Nomad's clients write them. */
record Parameters(Function<String, @Nullable String> values) {
  private static final Pattern DURATION_PART =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})(ns|us|µs|ms|s|m|h)");
  private static final Map<String, Long> NANOS =
      Map.of(
          "ns",
          1L,
          "us",
          1_000L,
          "µs",
          1_000L,
          "ms",
          1_000_000L,
          "s",
          1_000_000_000L,
          "m",
          60_000_000_000L,
          "h",
          3_600_000_000_000L);

  String text(String name) {
    return Objects.requireNonNullElse(values.apply(name), "");
  }

  boolean flag(String name) {
    return switch (text(name).toLowerCase(Locale.ROOT)) {
      case "", "0", "f", "false" -> false;
      case "1", "t", "true" -> true;
      default -> throw invalid("Invalid %s: expected true or false.".formatted(name));
    };
  }

  long count(String name) {
    String text = text(name);
    if (!text.matches("\\d{0,18}")) {
      throw invalid("Invalid %s: expected a whole number that is not negative.".formatted(name));
    }
    return text.isEmpty() ? 0 : Long.parseLong(text);
  }

  Duration duration(String name) {
    String text = text(name).equals("0") ? "" : text(name);
    Matcher part = DURATION_PART.matcher(text);
    double nanos = 0;
    for (int at = 0; at < text.length(); at = part.end()) {
      if (!part.region(at, text.length()).lookingAt()) {
        throw invalid(
            "Invalid %s time: expected a duration such as 500ms, 30s or 2m.".formatted(name));
      }
      nanos += Double.parseDouble(part.group(1)) * NANOS.getOrDefault(part.group(2), 0L);
    }
    return Duration.ofNanos((long) nanos);
  }

  static Refusal invalid(String message) {
    return new Refusal(Refusal.Kind.INVALID, message);
  }
}

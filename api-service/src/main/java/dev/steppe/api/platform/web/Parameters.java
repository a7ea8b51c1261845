package dev.steppe.api.platform.web;

import static dev.steppe.api.platform.error.Refusal.invalid;

import dev.steppe.jobspec.text.Durations;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request's query parameters, read as Nomad's clients write them. */
record Parameters(Function<String, @Nullable String> values) {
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
    String text = text(name);
    return Durations.parse(text.isEmpty() ? "0" : text)
        .filter(duration -> !duration.isNegative())
        .orElseThrow(() ->
            invalid(
                "Invalid %s time: expected a duration such as 500ms, 30s or 2m.".formatted(name)));
  }
}

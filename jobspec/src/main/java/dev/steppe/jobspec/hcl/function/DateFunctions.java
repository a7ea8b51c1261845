package dev.steppe.jobspec.hcl.function;

import static dev.steppe.jobspec.hcl.function.FunctionDefinition.define;
import static dev.steppe.jobspec.hcl.function.FunctionDefinition.text;

import dev.steppe.jobspec.hcl.value.TextBuilder;
import dev.steppe.jobspec.hcl.value.Value;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.jobspec.text.Names;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Functions of RFC 3339 timestamps. None reads a clock, or the same file would be a new job. */
final class DateFunctions {
  private static final Pattern RFC_3339 =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[-+]\\d\\d:\\d\\d)");
  private static final DateTimeFormatter WHOLE_SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXX", Locale.ROOT);
  private static final int STEPS_PER_PART = 20;

  private DateFunctions() {}

  static List<FunctionDefinition> all() {
    return List.of(
        define("formatdate", 2, DateFunctions::format), text("timeadd", 2, DateFunctions::add));
  }

  static String write(OffsetDateTime time) {
    return WHOLE_SECONDS.format(time);
  }

  private static OffsetDateTime timestamp(Arguments in, int index) {
    in.budget().spend(5 * STEPS_PER_PART);
    String text = in.string(index);
    if (!RFC_3339.matcher(text).matches()) {
      throw new ArgumentException(
          index, "a timestamp such as \"2030-01-02T15:04:05Z\" is required");
    }
    try {
      return OffsetDateTime.parse(text);
    } catch (DateTimeParseException _) {
      throw new ArgumentException(index, "there is no such date or time");
    }
  }

  private static String add(Arguments in) {
    Duration duration =
        Durations.parse(in.string(1))
            .orElseThrow(
                () -> new ArgumentException(1, "a duration such as \"1h30m\" is required"));
    return write(timestamp(in, 0).plus(duration));
  }

  private static Value format(Arguments in) {
    String format = in.string(0);
    OffsetDateTime time = timestamp(in, 1);
    var out = new TextBuilder();
    boolean quoted = false;
    for (int at = 0; at < format.length(); ) {
      char c = format.charAt(at);
      int start = at++;
      if (format.startsWith("''", start)) {
        out.add("'");
        at++;
      } else if (c == '\'') {
        quoted = !quoted;
      } else if (quoted || c >= 0x80 || !Character.isLetter(c)) {
        out.addCodePoint(c);
      } else {
        while (at < format.length() && format.charAt(at) == c) {
          at++;
        }
        in.budget().spend(STEPS_PER_PART);
        out.add(part(format.substring(start, at), time));
      }
    }
    if (quoted) {
      throw new ArgumentException(0, "a ' is never closed");
    }
    return out.toValue();
  }

  private static String part(String letters, OffsetDateTime time) {
    String pattern =
        switch (letters) {
          case "YYYY" -> "uuuu";
          case "YY" -> "uu";
          case "MMMM", "MMM", "MM", "M", "EEEE", "EEE", "mm", "m", "ss", "s" -> letters;
          case "DD", "D", "HH", "H" -> letters.toLowerCase(Locale.ROOT);
          case "hh", "h" -> letters.toUpperCase(Locale.ROOT);
          case "AA" -> time.getHour() < 12 ? "'AM'" : "'PM'";
          case "aa" -> time.getHour() < 12 ? "'am'" : "'pm'";
          case "ZZZZZ" -> "xxx";
          case "ZZZZ" -> "xx";
          case "ZZZ" -> time.getOffset().equals(ZoneOffset.UTC) ? "'UTC'" : "xx";
          case "Z" -> "XXX";
          default ->
              throw new ArgumentException(
                  0,
                  Names.quoted(letters)
                      + " is no part of a date (put literal letters in single quotes)");
        };
    return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
  }
}

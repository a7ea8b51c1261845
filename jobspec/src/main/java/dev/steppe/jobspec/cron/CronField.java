package dev.steppe.jobspec.cron;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One position in a cron expression, and the values that it takes. */
enum CronField {
  SECOND(0, 59),
  MINUTE(0, 59),
  HOUR(0, 23),
  DAY_OF_MONTH(1, 31),
  MONTH(1, 12),
  DAY_OF_WEEK(0, 7),
  YEAR(1970, 2099);

  private static final Pattern SPAN =
      Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/([0-9]{1,4}))?");
  private static final int WEEK = 7;

  private final int min;
  private final int max;

  CronField(int min, int max) {
    this.min = min;
    this.max = max;
  }

  int max() {
    return max;
  }

  /** Reads a list of values, ranges and steps, such as {@code 1,10-20/5}. */
  IntPredicate values(String text) {
    List<IntPredicate> spans = Arrays.stream(text.split(",", -1)).map(this::span).toList();
    return value -> spans.stream().anyMatch(span -> span.test(value));
  }

  /** Reads one of the two fields for days, which also take {@code L}, {@code W} and {@code #}. */
  Predicate<LocalDate> days(String text) {
    List<Predicate<LocalDate>> parts =
        Arrays.stream(text.split(",", -1))
            .map(part -> this == DAY_OF_MONTH ? dayOfMonth(part) : dayOfWeek(part))
            .toList();
    return day -> parts.stream().anyMatch(part -> part.test(day));
  }

  private Predicate<LocalDate> dayOfMonth(String text) {
    if (text.equals("L")) {
      return day -> day.getDayOfMonth() == day.lengthOfMonth();
    }
    if (text.equals("LW")) {
      return day -> isWeekdayNearest(day, day.lengthOfMonth());
    }
    if (text.endsWith("W")) {
      int target = value(text.substring(0, text.length() - 1));
      return day -> target <= day.lengthOfMonth() && isWeekdayNearest(day, target);
    }
    IntPredicate span = span(text);
    return day -> span.test(day.getDayOfMonth());
  }

  private Predicate<LocalDate> dayOfWeek(String text) {
    if (text.endsWith("L")) {
      int weekday = value(text.substring(0, text.length() - 1)) % WEEK;
      return day -> weekday(day) == weekday && day.getDayOfMonth() + WEEK > day.lengthOfMonth();
    }
    if (text.matches("\\w+#[1-5]")) {
      int weekday = value(text.substring(0, text.length() - 2)) % WEEK;
      int week = text.charAt(text.length() - 1) - '1';
      return day -> weekday(day) == weekday && (day.getDayOfMonth() - 1) / WEEK == week;
    }
    IntPredicate span = span(text);
    return day -> span.test(weekday(day)) || span.test(day.getDayOfWeek().getValue());
  }

  private IntPredicate span(String text) {
    Matcher span = SPAN.matcher(text);
    if (!span.matches()) {
      throw invalid(text, "is not a value, range or step");
    }
    boolean stepped = span.group(3) != null;
    int step = stepped ? Integer.parseInt(span.group(3)) : 1;
    int first = span.group(1) == null ? min : value(span.group(1));
    int last = span.group(2) != null ? value(span.group(2)) : first;
    if (span.group(2) == null && (stepped || span.group(1) == null)) {
      last = this == DAY_OF_WEEK ? WEEK - 1 : max;
    }
    int end = this == DAY_OF_WEEK && last == 0 && first > 0 ? WEEK : last;
    if (first > end) {
      throw invalid(text, "runs backwards; write it as two ranges");
    }
    if (step < 1 || step > max) {
      throw invalid(text, "needs a step from 1 to " + max);
    }
    return value -> value >= first && value <= end && (value - first) % step == 0;
  }

  private int value(String text) {
    for (Month month : this == MONTH ? Month.values() : new Month[0]) {
      if (isName(text, month)) {
        return month.getValue();
      }
    }
    for (DayOfWeek day : this == DAY_OF_WEEK ? DayOfWeek.values() : new DayOfWeek[0]) {
      if (isName(text, day)) {
        return day.getValue() % WEEK;
      }
    }
    int value = text.matches("[0-9]{1,4}") ? Integer.parseInt(text) : -1;
    if (value < min || value > max) {
      throw invalid(text, "is not a value from %d to %d".formatted(min, max));
    }
    return value;
  }

  private IllegalArgumentException invalid(String text, String problem) {
    String field = name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return new IllegalArgumentException(
        "\"%s\" in the %s field %s".formatted(text, field, problem));
  }

  private static boolean isName(String text, Enum<?> named) {
    return text.equals(named.name()) || text.equals(named.name().substring(0, 3));
  }

  private static int weekday(LocalDate day) {
    return day.getDayOfWeek().getValue() % WEEK;
  }

  /** The nearest weekday is never looked for in another month. */
  private static boolean isWeekdayNearest(LocalDate day, int target) {
    int nearest =
        switch (day.withDayOfMonth(target).getDayOfWeek()) {
          case SATURDAY -> target == 1 ? 3 : target - 1;
          case SUNDAY -> target == day.lengthOfMonth() ? target - 2 : target + 1;
          default -> target;
        };
    return day.getDayOfMonth() == nearest;
  }
}

package dev.steppe.jobspec.cron;

import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.SECONDS;
import static java.time.temporal.TemporalAdjusters.firstDayOfNextMonth;
import static java.time.temporal.TemporalAdjusters.firstDayOfNextYear;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** A cron expression in Nomad's dialect: five fields, six with a year, or seven with seconds. */
public final class Cron {

  private static final int MAX_LENGTH = 1024;
  private static final Map<String, String> PREDEFINED =
      Map.of(
          "@YEARLY", "0 0 1 1 *",
          "@ANNUALLY", "0 0 1 1 *",
          "@MONTHLY", "0 0 1 * *",
          "@WEEKLY", "0 0 * * 0",
          "@DAILY", "0 0 * * *",
          "@HOURLY", "0 * * * *");

  private final IntPredicate seconds;
  private final IntPredicate minutes;
  private final IntPredicate hours;
  private final Predicate<LocalDate> days;
  private final IntPredicate months;
  private final IntPredicate years;

  /** Throws {@link IllegalArgumentException}, saying what is wrong. */
  public Cron(String expression) {
    List<String> fields = sevenFields(expression);
    seconds = CronField.SECOND.values(fields.get(0));
    minutes = CronField.MINUTE.values(fields.get(1));
    hours = CronField.HOUR.values(fields.get(2));
    days = days(fields.get(3), fields.get(5));
    months = CronField.MONTH.values(fields.get(4));
    years = CronField.YEAR.values(fields.get(6));
  }

  /** What is wrong with an expression; empty if it is valid. */
  public static Optional<String> problem(String expression) {
    try {
      var _ = new Cron(expression);
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /**
   * The first instant after {@code after} at which the zone's clocks show a matching time. So a
   * time that daylight saving skips is skipped, and one that it repeats is matched twice.
   */
  public Optional<Instant> next(Instant after, ZoneId zone) {
    Instant from = after.truncatedTo(SECONDS).plusSeconds(1);
    while (true) {
      ZoneOffset offset = zone.getRules().getOffset(from);
      ZoneOffsetTransition change = zone.getRules().nextTransition(from);
      LocalDateTime end = LocalDate.of(CronField.YEAR.max() + 1, 1, 1).atStartOfDay();
      boolean lastStretch = change == null || change.getDateTimeBefore().isAfter(end);
      Optional<LocalDateTime> match =
          firstMatch(
              LocalDateTime.ofInstant(from, offset),
              lastStretch ? end : change.getDateTimeBefore());
      if (match.isPresent() || lastStretch) {
        return match.map(time -> time.toInstant(offset));
      }
      from = change.getInstant();
    }
  }

  private Optional<LocalDateTime> firstMatch(LocalDateTime from, LocalDateTime end) {
    LocalDateTime time = from;
    while (time.isBefore(end)) {
      LocalDate day = time.toLocalDate();
      if (!years.test(day.getYear())) {
        time = day.with(firstDayOfNextYear()).atStartOfDay();
      } else if (!months.test(day.getMonthValue())) {
        time = day.with(firstDayOfNextMonth()).atStartOfDay();
      } else if (!days.test(day)) {
        time = day.plusDays(1).atStartOfDay();
      } else if (!hours.test(time.getHour())) {
        time = time.truncatedTo(HOURS).plusHours(1);
      } else if (!minutes.test(time.getMinute())) {
        time = time.truncatedTo(MINUTES).plusMinutes(1);
      } else if (!seconds.test(time.getSecond())) {
        time = time.plusSeconds(1);
      } else {
        return Optional.of(time);
      }
    }
    return Optional.empty();
  }

  /** When both fields for days are restricted, either one is enough. */
  private static Predicate<LocalDate> days(String ofMonth, String ofWeek) {
    Predicate<LocalDate> inMonth = CronField.DAY_OF_MONTH.days(ofMonth);
    Predicate<LocalDate> inWeek = CronField.DAY_OF_WEEK.days(ofWeek);
    return ofMonth.matches("[*?]") || ofWeek.matches("[*?]")
        ? inMonth.and(inWeek)
        : inMonth.or(inWeek);
  }

  private static List<String> sevenFields(String expression) {
    if (expression.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("it is longer than " + MAX_LENGTH + " characters");
    }
    String text = expression.strip().toUpperCase(Locale.ROOT);
    List<String> fields =
        new ArrayList<>(List.of(PREDEFINED.getOrDefault(text, text).split("\\s+")));
    if (fields.size() < 5 || fields.size() > 7) {
      throw new IllegalArgumentException(
          "it needs 5 to 7 fields, or one of @hourly, @daily, @weekly, @monthly and @yearly");
    }
    if (fields.size() == 5) {
      fields.add("*");
    }
    if (fields.size() == 6) {
      fields.addFirst("0");
    }
    return fields;
  }
}

package dev.steppe.jobspec.cron;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {

  private static final Instant NOW = Instant.parse("2026-12-25T10:05:43Z");

  /** Each expected time is what Nomad 1.11.3 planned for the expression at {@link #NOW}. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          */15 * * * * *         | 2026-12-25T10:15:00Z
          @hourly                | 2026-12-25T11:00:00Z
          @daily                 | 2026-12-26T00:00:00Z
          @weekly                | 2026-12-27T00:00:00Z
          @monthly               | 2027-01-01T00:00:00Z
          @annually              | 2027-01-01T00:00:00Z
          30 5 4 * * * *         | 2026-12-26T04:05:30Z
          0 0 L * *              | 2026-12-31T00:00:00Z
          0 0 LW 1 *             | 2027-01-29T00:00:00Z
          0 0 16W 1 *            | 2027-01-15T00:00:00Z
          0 0 1W 5 *             | 2027-05-03T00:00:00Z
          0 0 L,15 2 *           | 2027-02-15T00:00:00Z
          0 0 * * 5L             | 2027-01-29T00:00:00Z
          0 0 * * 7L             | 2026-12-27T00:00:00Z
          0 0 * * friL           | 2027-01-29T00:00:00Z
          0 0 * * 1#2            | 2027-01-11T00:00:00Z
          0 0 * * 0#1            | 2027-01-03T00:00:00Z
          0 0 * 2 1#5            | 2044-02-29T00:00:00Z
          0 0 ? * MON            | 2026-12-28T00:00:00Z
          0 0 1 * ?              | 2027-01-01T00:00:00Z
          0 0 * * 7              | 2026-12-27T00:00:00Z
          0 0 * * 5-7            | 2026-12-26T00:00:00Z
          0 0 * * SAT-SUN        | 2026-12-26T00:00:00Z
          0 0 * * */2            | 2026-12-26T00:00:00Z
          0 0 * * 1-5/2          | 2026-12-28T00:00:00Z
          0 0 13 * 1             | 2026-12-28T00:00:00Z
          0 0 */10 * 3           | 2026-12-30T00:00:00Z
          0 0 * january monday   | 2027-01-04T00:00:00Z
          0 0 1 jan-mar/2 *      | 2027-01-01T00:00:00Z
          5/20 3 * * *           | 2026-12-26T03:05:00Z
          0 03 * * *             | 2026-12-26T03:00:00Z
          0 0 29 2 *             | 2028-02-29T00:00:00Z
          0 0 1 1 * 2030         | 2030-01-01T00:00:00Z
          0 0 1 1 * */5          | 2030-01-01T00:00:00Z
          0 0 30 2 *             |
          0 0 1 1 * 2020         |
          """)
  void launchesWhenNomadDoes(String expression, Instant expected) {
    assertThat(new Cron(expression).next(NOW, ZoneOffset.UTC).orElse(null)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          * * * *          | 5 to 7 fields
          @reboot          | 5 to 7 fields
          60 * * * *       | "60" in the minute field is not a value from 0 to 59
          */0 * * * *      | needs a step from 1 to 59
          0 22-2 * * *     | "22-2" in the hour field runs backwards
          0 0 L-3 * *      | day of month field
          0 0 * * L        | day of week field
          1,,2 * * * *     | is not a value, range or step
          0 0 1 1 * 2100   | year field
          """)
  void saysWhatIsWrong(String expression, String problem) {
    assertThat(Cron.problem(expression).orElseThrow()).contains(problem);
  }

  @Test
  void theNearestWeekdayStaysInItsMonth() {
    assertThat(new Cron("0 0 31W 1 *").next(NOW, ZoneOffset.UTC))
        .contains(Instant.parse("2027-01-29T00:00:00Z"));
  }

  @Test
  void aTimeThatDaylightSavingSkipsIsSkipped() {
    assertThat(inNewYork("30 2 * * *", "2027-03-13T00:00:00Z"))
        .containsExactly("2027-03-13T07:30:00Z", "2027-03-15T06:30:00Z", "2027-03-16T06:30:00Z");
  }

  @Test
  void aTimeThatDaylightSavingRepeatsLaunchesTwice() {
    assertThat(inNewYork("30 1 * * *", "2027-11-07T00:00:00Z"))
        .containsExactly("2027-11-07T05:30:00Z", "2027-11-07T06:30:00Z", "2027-11-08T06:30:00Z");
  }

  @Test
  void anHourlyJobKeepsItsPaceThroughAChangeOfClocks() {
    assertThat(inNewYork("@hourly", "2027-03-14T05:30:00Z"))
        .containsExactly("2027-03-14T06:00:00Z", "2027-03-14T07:00:00Z", "2027-03-14T08:00:00Z");
  }

  private static List<String> inNewYork(String expression, String start) {
    ZoneId zone = ZoneId.of("America/New_York");
    return Stream.iterate(
            Instant.parse(start), last -> new Cron(expression).next(last, zone).orElseThrow())
        .skip(1)
        .limit(3)
        .map(Instant::toString)
        .toList();
  }
}

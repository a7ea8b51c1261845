package dev.steppe.agent.supervision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.CheckTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailingStreakTest {
  private static final Map<Character, Verdict> VERDICTS =
      Map.of('p', Verdict.PASSING, 'w', Verdict.WARNING, 'c', Verdict.CRITICAL);

  /** Probes come each second and the interval is two, as when a check has not passed yet. */
  @ParameterizedTest
  @CsvSource({
    "cccccccc, 1, 0, false, 0, 0",
    "cccccccc, 3, 0, false, 0, 4",
    "cccccccc, 3, 2, false, 0, 6",
    "cccccccc, 1, 0, false, 3, 4",
    "cccpcccc, 3, 0, false, 0, -1",
    "wwwwwwww, 2, 0, false, 0, 2",
    "wwwwwwww, 2, 0, true,  0, -1",
    "cccccccc, 0, 0, false, 0, -1"
  })
  void aRestartIsCalledForAfterTheLimitInIntervals(
      String probes,
      int limit,
      int grace,
      boolean ignoreWarnings,
      int failuresBeforeCritical,
      int expectedSecond) {
    var check =
        new CheckInstance(
            "id",
            "ready",
            new CheckTarget.Tcp("127.0.0.1", 80),
            Duration.ofSeconds(2),
            Duration.ofSeconds(1),
            new CheckInstance.Thresholds(0, 0, failuresBeforeCritical),
            null,
            "",
            CheckInstance.OnUpdate.REQUIRE_HEALTHY,
            new CheckInstance.Restart("t", limit, Duration.ofSeconds(grace), ignoreWarnings));
    FailingStreak streak = FailingStreak.none(SupervisedAllocation.START);
    int calledAt = -1;

    for (int second = 0; second < probes.length() && calledAt < 0; second++) {
      Instant now = SupervisedAllocation.START.plusSeconds(second);
      streak = streak.after(check, VERDICTS.get(probes.charAt(second)), now);
      calledAt = streak.callsForRestart(check, now) ? second : -1;
    }

    assertThat(calledAt).isEqualTo(expectedSecond);
  }
}

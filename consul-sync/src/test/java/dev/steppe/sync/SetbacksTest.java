package dev.steppe.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.consul.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SetbacksTest {
  private static final Instant NOW = Instant.EPOCH;
  private static final List<Write> WRITES = writes("meta");

  private final Setbacks setbacks = new Setbacks();

  private static List<Write> writes(String detail) {
    return List.of(new Write.Deregister("id", "web", new Write.Reason(Write.Cause.DRIFT, detail)));
  }

  @Test
  void thePauseAfterARefusalDoublesUpToALimitButAFixedJobNeedNotWait() {
    List<Long> pauses = new ArrayList<>();
    for (int tries = 0; tries < 100; tries++) {
      setbacks.attempted("id", WRITES, "refused", NOW);
      pauses.add(Duration.between(NOW, setbacks.nextRetry().orElseThrow()).toMillis());
    }

    assertThat(pauses).startsWith(250L, 500L, 1000L).endsWith(30_000L);
    assertThat(setbacks.isDue("id", WRITES, NOW.plusSeconds(29))).isFalse();
    assertThat(setbacks.isDue("id", writes("tags"), NOW)).isTrue();
  }

  @Test
  void aWriteThatIsAcceptedButNeverSticksBecomesAnErrorAndNotALoop() {
    for (int tries = 0; tries < 4; tries++) {
      assertThat(setbacks.error("id")).isEmpty();
      setbacks.attempted("id", WRITES, null, NOW);
    }

    assertThat(setbacks.error("id").orElseThrow()).endsWith("goes on differing in: meta");
    assertThat(setbacks.isDue("id", WRITES, NOW)).isFalse();
  }
}

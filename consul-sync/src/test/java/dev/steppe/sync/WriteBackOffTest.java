package dev.steppe.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.consul.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WriteBackOffTest {
  private static final Instant NOW = Instant.EPOCH;
  private static final List<Write> WRITES = writes("meta");

  private final WriteBackOff backOff = new WriteBackOff();

  private static List<Write> writes(String detail) {
    return List.of(new Write.Deregister("id", "web", new Write.Reason(Write.Cause.DRIFT, detail)));
  }

  @Test
  void thePauseAfterARefusalDoublesUpToALimitButAFixedJobNeedNotWait() {
    List<Long> pauses = new ArrayList<>();
    for (int tries = 0; tries < 100; tries++) {
      backOff.attempted("id", WRITES, "refused", NOW);
      pauses.add(Duration.between(NOW, backOff.nextRetry().orElseThrow()).toMillis());
    }

    assertThat(pauses).startsWith(250L, 500L, 1000L).endsWith(30_000L);
    assertThat(backOff.isDue("id", WRITES, NOW.plusSeconds(29))).isFalse();
    assertThat(backOff.isDue("id", writes("tags"), NOW)).isTrue();
  }

  @Test
  void aWriteThatIsAcceptedButNeverSticksBecomesAnErrorAndNotALoop() {
    for (int tries = 0; tries < 4; tries++) {
      assertThat(backOff.error("id")).isEmpty();
      backOff.attempted("id", WRITES, null, NOW);
    }

    assertThat(backOff.error("id").orElseThrow()).endsWith("goes on differing in: meta");
    assertThat(backOff.isDue("id", WRITES, NOW)).isFalse();
  }
}

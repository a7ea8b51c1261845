package dev.steppe.agent.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.job.Template;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SettlingTest {
  private static final long SECOND = 1_000_000_000L;

  @Test
  void eachChangeRestartsTheShortestWaitUntilTheLongestIsOver() {
    var settling = new Settling(new Template.Wait(Duration.ofSeconds(5), Duration.ofSeconds(9)));

    assertThat(settling.left("a", 0)).hasSeconds(5);
    assertThat(settling.left("a", 2 * SECOND)).hasSeconds(3);
    assertThat(settling.left("b", 3 * SECOND)).hasSeconds(5);
    assertThat(settling.left("c", 7 * SECOND)).hasSeconds(2);
    assertThat(settling.left("d", 9 * SECOND)).isZero();
    assertThat(new Settling(null).left("a", 0)).isZero();
  }
}

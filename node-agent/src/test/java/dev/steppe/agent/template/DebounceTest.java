package dev.steppe.agent.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.job.Template;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DebounceTest {
  private static final long SECOND = 1_000_000_000L;

  @Test
  void eachChangeRestartsTheShortestWaitUntilTheLongestIsOver() {
    var debounce = new Debounce(new Template.Wait(Duration.ofSeconds(5), Duration.ofSeconds(9)));

    assertThat(debounce.left("a", 0)).hasSeconds(5);
    assertThat(debounce.left("a", 2 * SECOND)).hasSeconds(3);
    assertThat(debounce.left("b", 3 * SECOND)).hasSeconds(5);
    assertThat(debounce.left("c", 7 * SECOND)).hasSeconds(2);
    assertThat(debounce.left("d", 9 * SECOND)).isZero();
    assertThat(new Debounce(null).left("a", 0)).isZero();
  }
}

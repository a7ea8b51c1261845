package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class CopyTest {
  private final Port port = new Port("http", 0, 8080, "default", false);

  @Test
  void changesOneFieldAndKeepsTheRest() {
    assertThat(Copy.with(port, Port::staticPort, 80))
        .isEqualTo(new Port("http", 80, 8080, "default", false));
  }

  @Test
  void refusesAMethodThatIsNoComponent() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Copy.with(port, Port::isStatic, true))
        .withMessageContaining("isStatic");
  }
}

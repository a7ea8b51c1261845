package dev.steppe.agent.host;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.testing.FallsSilent;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LocalConsulAgentTest {
  @Test
  @Timeout(60)
  void aReadThatFallsSilentInTheMiddleOfItsAnswerIsGivenUp() throws IOException {
    try (var silent = new FallsSilent();
        var consul =
            new LocalConsulAgent(
                new ConsulSettings(silent.address(), "", null, "", null, null, null, null),
                false)) {
      assertThatThrownBy(() -> consul.read("/v1/kv/key", Duration.ofSeconds(1)))
          .hasMessageContainingAll("does not answer", "HttpTimeoutException");
    }
  }
}

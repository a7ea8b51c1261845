package dev.steppe.dev.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class PortsTest {
  @Test
  void aPortIsGivenOutOnceEvenBeforeAnyoneListensOnIt() {
    assertThat(Ports.claim(Ports.free())).isFalse();
  }

  @Test
  void aPortCanBeClaimedOnlyOnceItsListenerHasGone() throws Exception {
    int port;
    try (var listener = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      port = listener.getLocalPort();
      assertThat(Ports.claim(port)).isFalse();
    }
    assertThat(Ports.claim(port)).isTrue();
  }
}

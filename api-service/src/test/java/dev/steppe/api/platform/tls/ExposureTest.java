package dev.steppe.api.platform.tls;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.ServerApplication;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class ExposureTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "server.address=0.0.0.0",
        "server.address=::",
        "server.address=192.0.2.1",
        "server.address=",
        "server.address=0.0.0.0 server.ssl.bundle=api server.ssl.enabled=false",
        "server.address=127.0.0.1 management.server.port=9"
      })
  void clearTextBeyondLoopbackIsRefusedWithTheWayOut(String settings) {
    assertThatThrownBy(() -> check(settings))
        .hasMessageContainingAll("in clear", "steppe tls ca create", "-behind=proxy");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "server.address=127.0.0.1",
        "server.address=::1",
        "server.address=0.0.0.0 server.ssl.bundle=api",
        "server.address=0.0.0.0 steppe.http.behind=proxy",
        "server.address=0.0.0.0 steppe.http.behind=private-network"
      })
  void loopbackTlsOrTheOperatorsWordWillDo(String settings) {
    assertThatCode(() -> check(settings)).doesNotThrowAnyException();
  }

  @Test
  void aServerChecksBeforeItOpensAnything() {
    assertThatThrownBy(() -> ServerApplication.start(Map.of("steppe.http.behind", "false")))
        .hasMessageContaining("must be proxy or private-network");
  }

  private static void check(String settings) {
    var values = new HashMap<String, Object>();
    Stream.of(settings.split(" "))
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> values.put(pair[0], pair[1]));
    var environment = new StandardEnvironment();
    environment.getPropertySources().addFirst(new MapPropertySource("test", values));
    Exposure.check(environment);
  }
}

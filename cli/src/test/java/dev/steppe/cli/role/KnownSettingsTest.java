package dev.steppe.cli.role;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "steppe.acl, api.platform.auth.AccessSettings",
    "steppe.http, api.platform.overload.LoadSettings",
    "steppe.nodes, api.node.HeartbeatSettings",
    "steppe.retention, api.retention.RetentionSettings",
    "steppe.retention, api.retention.HistoryRetention$Settings",
    "steppe.consul, api.server.ConsulConnection$Settings",
    "steppe.agent, agent.AgentSettings",
    "steppe.agent, agent.host.NodeProfileSettings",
    "steppe.agent.listener, agent.listener.Endpoint$Settings",
    "steppe.consul, agent.host.ConsulSettings",
    "steppe.tls, agent.host.TlsSettings"
  })
  void aFileMayHoldEverySettingThatARoleReads(String prefix, String settings)
      throws ClassNotFoundException {
    List<String> keys = keys(prefix, Class.forName("dev.steppe." + settings)).toList();

    assertThat(keys).doesNotContain(prefix);
    assertThatCode(() -> KnownSettings.check(Path.of("all.yaml"), keys)).doesNotThrowAnyException();
  }

  private static Stream<String> keys(String name, Class<?> type) {
    return type.isRecord()
        ? Stream.of(type.getRecordComponents())
            .flatMap(part -> keys(name + "." + part.getName(), part.getType()))
        : Stream.of(name);
  }
}

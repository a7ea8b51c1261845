package dev.steppe.e2e.role;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.steppe.cli.role.RoleSettings;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class RoleSettingsTest {
  @TempDir Path folder;

  @AfterEach
  void forget() {
    System.clearProperty("steppe.agent.server");
  }

  @Test
  void aFlagWinsOverTheEnvironmentWhichWinsOverTheFile() {
    // System properties are part of Spring's environment, and a test can set them.
    System.setProperty("steppe.agent.server", "environment");
    Path file =
        save("a.yaml", "steppe.agent:\n  nodeClass: file\n  pool: file\n  server: [a, b]\n");

    var settings = new RoleSettings(Map.of("steppe.agent.node-class", "flag"), file);

    assertThat(settings.properties())
        .containsOnly(entry("steppe.agent.node-class", "flag"), entry("steppe.agent.pool", "file"));
    assertThat(settings.get("steppe.agent.server")).contains("environment");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.yaml", "a.properties"})
  void aFileMayBeSavedWithAByteOrderMarkAndCrLf(String name) {
    Path file = save(name, "\uFEFFsteppe.agent.name: café\r\nsteppe.agent.pool: b");

    assertThat(new RoleSettings(Map.of(), file).properties())
        .containsOnly(entry("steppe.agent.name", "café"), entry("steppe.agent.pool", "b"));
  }

  @Test
  void aMisspeltKeyIsRefusedWithTheNearestKnownOne() {
    Path file =
        save(
            "a.yaml",
            "steppe:\n  tls.ca-fiel: ca.pem\n  agent.meta.rack: r1\nacl.enabled: true\nserver.port: 1\n");

    assertThatThrownBy(() -> new RoleSettings(Map.of(), file))
        .hasMessageContainingAll(
            "a.yaml", "\"steppe.tls.ca-fiel\"", "\"steppe.tls.ca-file\"", "\"steppe.acl.enabled\"")
        .hasMessageNotContaining("rack")
        .hasMessageNotContaining("server.port");
  }

  @Test
  void aMistakeIsNamedByItsLineWhichIsNotQuoted() {
    Path file = save("a.yaml", "a: 1\npassword: hunter2: x\n");

    assertThatThrownBy(() -> new RoleSettings(Map.of(), file))
        .hasMessageContaining("a.yaml:2")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void anAgentTakesItsSettingsFromAFileAndLogsJson() {
    Path file =
        save(
            "agent.yaml",
            "steppe.agent:\n  data-dir: %s\n  server: http://127.0.0.1:%d\n"
                .formatted(folder.resolve("node"), TestServices.freePort()));

    Program agent =
        Program.steppe("agent", "-config=" + file, "-log-json").awaitOutput("does not answer");

    assertThat(agent.terminate().succeeds().lines().map(JsonMapper.shared()::readTree))
        .isNotEmpty()
        .allMatch(line -> line.has("@timestamp") && line.has("message"));
  }

  private Path save(String name, String text) {
    return Path.of(InProcessCli.save(folder, name, text));
  }
}

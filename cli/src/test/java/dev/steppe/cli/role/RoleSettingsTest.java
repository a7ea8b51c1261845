package dev.steppe.cli.role;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.steppe.cli.client.Client;
import dev.steppe.cli.harness.Program;
import dev.steppe.dev.testing.TestServices;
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
    System.clearProperty("steppe.example.server");
  }

  @Test
  void aFlagWinsOverTheEnvironmentWhichWinsOverTheFile() {
    // System properties are part of Spring's environment, and a test can set them.
    System.setProperty("steppe.example.server", "environment");
    Path file =
        save("a.yaml", "steppe.example:\n  nodeClass: file\n  pool: file\n  server: [a, b]\n");

    var settings = new RoleSettings(Map.of("steppe.example.node-class", "flag"), file);

    assertThat(settings.properties())
        .containsOnly(
            entry("steppe.example.node-class", "flag"), entry("steppe.example.pool", "file"));
    assertThat(settings.get("steppe.example.server")).contains("environment");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.yaml", "a.properties"})
  void aFileMayBeSavedWithAByteOrderMarkAndCrLf(String name) {
    Path file = save(name, "\uFEFFsteppe.example.name: café\r\nsteppe.example.pool: b");

    assertThat(new RoleSettings(Map.of(), file).properties())
        .containsOnly(entry("steppe.example.name", "café"), entry("steppe.example.pool", "b"));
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
    return Path.of(Client.save(folder, name, text));
  }
}

package dev.steppe.agent;

import static dev.steppe.testing.TestEngine.docker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.agent.driver.docker.DockerDriver;
import dev.steppe.agent.driver.docker.DockerSettings;
import dev.steppe.agent.driver.docker.EngineKind;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.jobspec.hcl.HclWriter;
import dev.steppe.testing.TestEngine;
import dev.steppe.wire.protocol.Assignment;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Writes Docker tasks, and looks at their containers. */
final class Containers {
  static final String NO_RESTART = TestAllocation.block("restart", "attempts = 0");

  /** Prints "up", and runs until it is asked to stop. */
  static final String IDLE = "trap 'exit 0' TERM; echo up; sleep 600 & wait";

  private Containers() {}

  /** A task that runs a shell script, with more of its config and more lines for its block. */
  static String container(String name, String script, String config, String... lines) {
    return """
    task "%s" {
      driver = "docker"
      config {
        image   = "%s"
        command = "sh"
        args    = ["-c", %s]
        %s
      }
      %s
    }
    """
        .formatted(
            name,
            TestEngine.IMAGE,
            HclWriter.string(script),
            config.replace('\'', '"'),
            String.join("\n", lines));
  }

  static TestAllocation withPorts(TestAllocation allocation, Grant.BoundPort... ports) {
    return allocation.with(Assignment::grant, new Grant(Map.of(), 0, List.of(ports)));
  }

  static JsonNode inspect(TestAllocation allocation, String task) {
    String id =
        docker(
            "ps", "-aq",
            "--filter", "label=dev.steppe.allocation=" + allocation.id,
            "--filter", "label=dev.steppe.task=" + task);
    return JsonMapper.shared().readTree(docker("inspect", id)).get(0);
  }

  static String messages(TestAllocation allocation, String task) {
    return allocation.state(task).events().stream()
        .map(TaskState.Event::message)
        .toList()
        .toString();
  }

  /** One round of a node's clean-up, by an agent that has just started. */
  static void sweep(UUID node, Path stateFolder, Duration imageDelay, Predicate<UUID> known)
      throws IOException, InterruptedException {
    var settings = new DockerSettings(true, "", Set.of(), List.of(), null, "", true, imageDelay);
    try (var driver =
        new DockerDriver(EngineKind.DOCKER, settings, stateFolder, node, () -> null, null)) {
      assertThat(driver.fingerprint().healthy()).isTrue();
      driver.sweep(known);
    }
  }

  static void awaitPage(int port, String text) {
    TestNode.eventually().ignoreExceptions().until(() -> page(port).contains(text));
  }

  private static String page(int port) throws IOException {
    try (var body = URI.create("http://127.0.0.1:" + port + "/").toURL().openStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}

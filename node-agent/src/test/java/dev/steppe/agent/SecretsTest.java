package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.testing.TestServices;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
@EnabledOnOs(OS.LINUX)
class SecretsTest {
  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void secretsAreInMemoryOutliveTheAgentReturnAfterARebootAndEndWithTheAllocation()
      throws Exception {
    String template =
        block("template", "data = 'hunter2\\n'", "destination = 'secrets/db/key'", "once = true");
    var web = node.run(task("t", "cat $NOMAD_SECRETS_DIR/db/key; exec sleep 600", template));
    assertThat(web.awaitOutput("t", 1)).containsExactly("hunter2");
    Path before = web.file("t/secrets").toRealPath();
    assertThat(Files.getFileStore(before).type()).isEqualTo("tmpfs");

    node.closeAgent();
    node.startAgent();
    node.awaitHeartbeats();
    assertThat(before.resolve("db/key")).hasContent("hunter2");

    node.closeAgent();
    node.killTasks();
    node.clearMemory();
    node.startAgent();
    assertThat(web.awaitOutput("t", 2)).containsExactly("hunter2", "hunter2");

    Path after = web.file("t/secrets").toRealPath();
    web.stop().await(COMPLETE);
    assertThat(after.getParent()).doesNotExist();
  }

  @Test
  void anArtifactAmongTheSecretsIsFetchedAgainAfterAReboot() throws Exception {
    HttpServer source =
        TestServices.serve(exchange -> {
          exchange.sendResponseHeaders(200, 0);
          try (var body = exchange.getResponseBody()) {
            body.write("hunter2\n".getBytes(StandardCharsets.UTF_8));
          }
        });
    try {
      String artifact =
          block(
              "artifact",
              "source = 'http://127.0.0.1:%d/key'".formatted(source.getAddress().getPort()),
              "destination = 'secrets'");
      var web = node.run(task("t", "cat secrets/key; exec sleep 600", artifact));
      web.awaitOutput("t", 1);

      node.closeAgent();
      node.killTasks();
      node.clearMemory();
      node.startAgent();

      assertThat(web.awaitOutput("t", 2)).containsExactly("hunter2", "hunter2");
    } finally {
      source.stop(0);
    }
  }
}

package dev.steppe.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.NodeProfile;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NoEngineTest {
  @RegisterExtension final TestNode node = new TestNode();

  @Test
  void aNodeWithoutAnEngineSaysWhyItHasNoDocker() {
    Path socket = node.dataFolder.resolve("docker.sock");
    node.set("steppe.agent.docker.host", "unix://" + socket);

    assertThat(node.startAgent().awaitRegistered(Duration.ofSeconds(90))).isTrue();

    NodeProfile profile = node.server.registration().profile();
    assertThat(profile.attributes()).doesNotContainKey("driver.docker");
    assertThat(profile.drivers().get("docker").healthy()).isFalse();
    assertThat(profile.drivers().get("docker").description())
        .startsWith("no Docker engine answers at " + socket);
  }
}

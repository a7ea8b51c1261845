package dev.steppe.e2e.maintenance;

import static dev.steppe.e2e.harness.InProcessCli.steppe;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.JobTemplate;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real programs find a job's instances, and follow them through a release. */
@Tag("slow")
class DiscoveryTest {
  private final DevMode cluster = DevMode.shared();
  private final String name = "found-" + UUID.randomUUID().toString().substring(0, 8);

  /** A stopped instance serves until this exists, which stands for a delay that is long enough. */
  private final Path gate = TestServices.newFolder().resolve("gate");

  @AfterEach
  void stopTheJob() throws IOException {
    Files.writeString(gate, "");
    steppe("job", "stop", "-purge", "-detach", name);
  }

  @Test
  void traefikAndPrometheusFollowAReleaseAndNoRequestFails() throws IOException {
    try (var watching = Traefik.readingFrom(cluster.address(), true);
        var polling = Traefik.readingFrom(cluster.address(), false);
        var prometheus = new Prometheus(cluster, name)) {
      List<Traefik> proxies = List.of(watching, polling);
      release(1);
      for (Traefik proxy : proxies) {
        proxy.awaitAnswer("/", "release 1\n");
        proxy.keepRequesting("/");
      }
      awaitScraped(prometheus, 1);

      release(2);
      for (Traefik proxy : proxies) {
        eventually().until(() -> proxy.servers(name).equals(listed()));
        assertThat(proxy.answer("/")).isEqualTo("release 2\n");
      }
      awaitScraped(prometheus, 2);
      Files.writeString(gate, "");
      eventually().until(() -> cluster.allocations(name, "complete").size() == 3);

      for (Traefik proxy : proxies) {
        int sent = proxy.sent();
        eventually().until(() -> proxy.sent() > sent + 10);
        assertThat(proxy.failures()).isEmpty();
      }
    }
  }

  private void release(int release) {
    String file =
        JobTemplate.fill(
            "/e2e/discovered.nomad.hcl", Map.of("NAME", name, "RELEASE", release, "GATE", gate));
    steppe("job", "run", cluster.jobFile(file)).succeeds();
  }

  private Set<String> listed() {
    return cluster
        .get("/v1/service/" + name)
        .valueStream()
        .map(instance -> instance.path("Address").asString() + ":" + instance.path("Port"))
        .collect(Collectors.toSet());
  }

  /** Until the release is all that it has, from every instance. */
  private static void awaitScraped(Prometheus prometheus, int release) {
    eventually()
        .ignoreExceptions()
        .untilAsserted(() ->
            assertThat(prometheus.query("release"))
                .containsExactly("consul " + release, "nomad " + release, "nomad " + release));
  }
}

package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Http;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.TestEngine;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.allocation.AllocationView;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Tag("docker")
@EnabledIf("dev.steppe.testing.TestEngine#isThere")
class ContainerJobsTest {
  private final DevMode cluster = DevMode.shared();
  private final ConsulUser consul = new ConsulUser(TestServices.sharedConsul().address());
  private final String name = "box-" + UUID.randomUUID().toString().substring(0, 8);

  @AfterEach
  void purge() {
    Http.json(Http.send(request("/v1/job/" + name + "?purge=true").DELETE()));
  }

  @Test
  void trafficCrossesTheMeshAndOnlyTheChecksPathIsExposed() throws IOException {
    String mesh = resource("mesh.nomad.hcl");
    deploy(parsed(mesh));
    assertMeshWorks(mesh);
    assertThat(status(exposed("/ready"))).isEqualTo(200);
    assertThat(List.of("/answer", "/alive", "/ready/../answer", "/"))
        .allMatch(path -> status(exposed(path)) == 404);

    List<String> before = running();
    deploy(parsed(mesh.replace("/ready", "/alive").replace("= \"7000\"", "= \"7002\"")));
    assertThat(running()).isEqualTo(before);
    assertThat(status(exposed("/alive"))).isEqualTo(200);
    assertThat(status(exposed("/ready"))).isEqualTo(404);
  }

  @Test
  void sidecarTaskOverridesTheProxysResources() throws IOException {
    String mesh =
        resource("mesh.nomad.hcl")
            .replace(
                "connect {",
                "connect {\n sidecar_task {\n resources {\n cpu = 60\n memory = 96\n }\n }");
    deploy(parsed(mesh));

    assertMeshWorks(mesh);
    String proxy =
        TestEngine.docker(
            "ps", "-q", "--filter", "label=dev.steppe.task=connect-proxy-" + name + "-back");
    assertThat(
            TestEngine.docker(
                "inspect", "-f", "{{.HostConfig.CpuShares}} {{.HostConfig.Memory}}", proxy))
        .isEqualTo("60 " + 96 * 1024 * 1024);
  }

  @Test
  void anOldStyleJsonJobRunsKeepsOutsideTagsAndPlansAsANoOp() throws IOException {
    String job = resource("old-style.json");
    deploy(job);
    assertThat(Http.get(passing(name)).body()).isEqualTo("port 8080\n");
    assertPlansAsANoOp(job);
    List<String> before = running();
    JsonNode port =
        cluster
            .get("/v1/allocation/" + before.getFirst())
            .at("/TaskResources/web/Networks/0/DynamicPorts/0");
    assertThat(port.path("Value").asInt()).isEqualTo(passing(name).getPort());

    consul.setTagsThroughAgent(consul.instances(name).getFirst().id(), List.of("blue", "primary"));
    String edited = job.replace("\"blue\"", "\"green\"");
    deploy(edited);

    eventually()
        .untilAsserted(() ->
            assertThat(consul.instances(name).getFirst().tags())
                .containsExactlyInAnyOrder("green", "primary"));
    assertThat(running()).isEqualTo(before);
    assertPlansAsANoOp(edited);
  }

  @Test
  void aJobWithATemplateAVolumeAnArtifactAndAHookServesAndReloads() throws Exception {
    byte[] artifact = "from an artifact\n".getBytes(UTF_8);
    HttpServer files =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    files.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, artifact.length);
            exchange.getResponseBody().write(artifact);
          }
        });
    files.start();
    try {
      setKey("hello");
      put("/v1/var/nomad/jobs/" + name, "{\"Items\":{\"owner\":\"ops\"}}");
      Files.writeString(DevMode.SHARED_VOLUME.resolve(name), "from a volume\n");
      deploy(
          parsed(
              resource("site.nomad.hcl")
                  .replace("FILES", "127.0.0.1:" + files.getAddress().getPort())));
    } finally {
      files.stop(0);
    }
    URI site = passing(name);
    String rest = " ops\nfrom an artifact\nfrom a volume\nfrom a hook\n";
    assertThat(Http.get(site).body()).isEqualTo("hello" + rest);
    List<String> containers = TestEngine.containersOf(running().getFirst());

    setKey("goodbye");

    eventually().untilAsserted(() -> assertThat(Http.get(site).body()).isEqualTo("goodbye" + rest));
    assertThat(TestEngine.containersOf(running().getFirst())).isEqualTo(containers);
  }

  private void setKey(String greeting) {
    Http.json(
        Http.send(
            HttpRequest.newBuilder(cluster.consul().resolve("/v1/kv/" + name + "/greeting"))
                .PUT(BodyPublishers.ofString(greeting))));
  }

  private void assertMeshWorks(String file) {
    URI front = passing(name + "-front");
    eventually()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(Http.get(front).body()).isEqualTo("42\n"));
    assertThat(consul.instances(name + "-back"))
        .singleElement()
        .matches(back -> back.passing() && back.checks().size() == 1);
    assertPlansAsANoOp(parsed(file));
  }

  private void assertPlansAsANoOp(String job) {
    JsonNode plan = put("/v1/job/" + name + "/plan", job.replaceFirst("\\{", "{\"Diff\":true,"));
    assertThat(plan.at("/Diff/Type").asString()).isEqualTo("None");
    assertThat(plan.path("FailedTGAllocs")).isEmpty();
  }

  private void deploy(String job) {
    put("/v1/jobs", job);
    long version = cluster.get("/v1/job/" + name).path("Version").asLong();
    eventually()
        .untilAsserted(() ->
            assertThat(cluster.get("/v1/job/" + name).path("Stable").asBoolean())
                .as(
                    "version %d is stable: %s",
                    version, cluster.get("/v1/job/" + name + "/allocations"))
                .isTrue());
  }

  private URI passing(String service) {
    var instances =
        eventually()
            .until(
                () -> consul.instances(service),
                found -> found.size() == 1 && found.getFirst().passing());
    return URI.create("http://127.0.0.1:" + instances.getFirst().port() + "/");
  }

  private URI exposed(String path) {
    JsonNode proxy = consul.get("/v1/catalog/service/" + name + "-back-sidecar-proxy").get(0);
    return URI.create(
        "http://127.0.0.1:" + proxy.at("/ServiceProxy/Expose/Paths/0/ListenerPort").asInt() + path);
  }

  private static int status(URI address) {
    return Http.send(HttpRequest.newBuilder(address)).statusCode();
  }

  private List<String> running() {
    return cluster.allocations(name, "running").stream().map(AllocationView::id).sorted().toList();
  }

  private String parsed(String file) {
    return "{\"Job\":"
        + put("/v1/jobs/parse", JsonMapper.shared().writeValueAsString(Map.of("JobHCL", file)))
        + "}";
  }

  private JsonNode put(String path, String body) {
    var answer = Http.send(request(path).PUT(BodyPublishers.ofString(body)));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Http.json(answer);
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(cluster.address().resolve(path));
  }

  private String resource(String file) throws IOException {
    try (var text = getClass().getResourceAsStream("/e2e/" + file)) {
      return new String(text.readAllBytes(), UTF_8).replace("NAME", name);
    }
  }
}

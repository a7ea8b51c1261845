package dev.steppe.e2e.cluster;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.WebJob;
import dev.steppe.testing.ConsulUser;
import dev.steppe.testing.HealthWatcher.Instance;
import dev.steppe.testing.TestServices;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Edits of a running job, through the whole system, as a watcher of Consul sees them. */
class ConsulNeverFlapsTest {
  private static final String INTERVAL = "interval = \"1s\"";

  /** Consul all but never probes, so whatever it shows was carried over or probed by the node. */
  private static final String LONG_INTERVAL = "interval = \"1000h\"";

  private final DevMode cluster = DevMode.shared();
  private final ConsulUser consul = new ConsulUser(TestServices.sharedConsul().address());
  private final String name = "calm-" + UUID.randomUUID().toString().substring(0, 8);
  private String file =
      WebJob.text(name, 1).replace("min_healthy_time = \"1s\"", "min_healthy_time = \"100ms\"");

  @AfterEach
  void purge() {
    Http.json(
        Http.send(
            HttpRequest.newBuilder(cluster.address().resolve("/v1/job/" + name + "?purge=true"))
                .DELETE()));
    eventually().until(() -> consul.instances(name).isEmpty());
  }

  @Test
  void harmlessEditsAreNeverSeenAsAChangeOfHealth() {
    deploy(2);
    Instance first = consul.instances(name).getFirst();
    List<String> ids = consul.instances(name).stream().map(Instance::id).toList();
    consul.setTagsThroughCatalog(first.id(), List.of("blue", "primary"));

    try (var watcher = consul.watch(name)) {
      edit("count = 2", "count = 3").deploy(3);
      edit("count = 3", "count = 2").deploy(2);
      edit("enable_tag_override", "meta { owner = \"ops\" }\n enable_tag_override").deploy(2);
      edit("\"blue\"", "\"green\"").edit("path ", "check_restart { limit = 5 }\n path ").deploy(2);
      edit(INTERVAL, LONG_INTERVAL).deploy(2);
      edit("\"ready\"", "\"alive\"").deploy(2);
      edit(
              "check {",
              "check {\n type = \"tcp\"\n %s\n timeout = \"30s\"\n }\n check {"
                  .formatted(LONG_INTERVAL))
          .deploy(2);

      assertThat(watcher.answers())
          .allSatisfy(answer ->
              assertThat(answer)
                  .filteredOn(Instance::passing)
                  .extracting(Instance::id)
                  .containsAll(ids));
      assertThat(watcher.fewestPassing()).isEqualTo(2);
    }
    assertThat(consul.instances(name))
        .allMatch(one -> one.meta().equals(Map.of("owner", "ops")) && one.checks().size() == 2);
    assertThat(consul.instances(name).getFirst().tags())
        .containsExactlyInAnyOrder("green", "primary");

    JsonNode status = cluster.get("/v1/steppe/service/" + name + "?writes=100");
    assertThat(status.at("/Instances/0/OutsideTags").toString()).isEqualTo("[\"primary\"]");
    assertThat(status.at("/Instances/0/RemovedTags").toString()).isEqualTo("[\"public\"]");
    assertThat(status.path("Writes").findValuesAsString("Cause"))
        .contains("started", "outside_tags", "job_changed", "stopped")
        .doesNotContain("drift");
    assertThat(
            cluster
                .get("/actuator/metrics/steppe.consul.writes?tag=cause:outside_tags")
                .at("/measurements/0/value")
                .asDouble())
        .isPositive();
    assertThat(cluster.steppe("service", "status", name).succeeds())
        .contains("primary", "check \"alive\" added");
  }

  @Test
  void aBrokenPathCostsOneBatchAndIsRevertedHoweverLongTheInterval() {
    deploy(2);
    try (var watcher = consul.watch(name)) {
      edit(INTERVAL, LONG_INTERVAL).deploy(2);
      int writesBefore = writes().size();

      edit("\"/\"", "\"/missing\"")
          .edit("auto_revert ", "canary = 1\n healthy_deadline = \"4s\"\n auto_revert ")
          .submit();
      eventually().until(() -> cluster.get("/v1/job/" + name).path("Version").asInt() == 3);
      awaitDeployed(2);

      assertThat(cluster.get("/v1/job/" + name + "/deployments").findValuesAsString("Status"))
          .containsOnlyOnce("failed");
      assertThat(
              writes().reversed().stream()
                  .skip(writesBefore)
                  .map(write -> write.path("AllocID"))
                  .distinct())
          .hasSize(1);
      assertThat(cluster.get("/v1/job/" + name + "/allocations"))
          .as("no canary, and no replacement")
          .hasSize(2);
      assertThat(watcher.fewestPassing()).isPositive();
    }
  }

  @Test
  void aPromotedCanaryKeepsItsIdItsHealthAndItsOutsideTags() {
    edit("count = 2", "count = 1").edit("auto_revert ", "canary = 1\n auto_revert ");
    edit("enable_tag_override", "canary_tags = [\"canary\"]\n enable_tag_override").deploy(1);
    edit("RELEASE           = \"1\"", "RELEASE = \"2\"").submit();
    eventually().until(() -> deployment().at("/TaskGroups/app/HealthyAllocs").asInt() == 1);
    String canary =
        consul.instances(name).stream()
            .filter(one -> one.tags().contains("canary"))
            .findFirst()
            .orElseThrow()
            .id();
    consul.setTagsThroughAgent(canary, List.of("canary", "watched"));

    try (var watcher = consul.watch(name)) {
      cluster.put(
          "/v1/deployment/promote/" + deployment().path("ID").asString(), Map.of("All", true));
      awaitDeployed(1);

      eventually()
          .untilAsserted(() ->
              assertThat(watcher.latest().getFirst().tags())
                  .containsExactlyInAnyOrder("blue", "public", "watched"));
      assertThat(watcher.answers())
          .allMatch(
              answer -> answer.stream().anyMatch(one -> one.id().equals(canary) && one.passing()));
    }
  }

  @Test
  void aScriptCheckRunsOnTheNodeAndSurvivesAnEdit() {
    String script =
        "type = \"script\"\n task = \"server\"\n command = \"/bin/test\"\n args = [\"-f\", \"${NOMAD_TASK_DIR}/index.html\"]";
    edit("count = 2", "count = 1")
        .edit("type     = \"http\"", script)
        .edit("path     = \"/\"", "")
        .deploy(1);

    try (var watcher = consul.watch(name)) {
      edit("\"-f\"", "\"-s\"").edit(INTERVAL, "interval = \"20s\"").deploy(1);

      assertThat(watcher.fewestPassing()).isEqualTo(1);
      assertThat(writes()).hasSize(2);
    }
  }

  @Test
  void aNomadServicesChecksGateItsDeploymentAndConsulHearsNothing() {
    edit("count = 2", "count = 1")
        .edit("enable_tag_override = true", "provider = \"nomad\"")
        .deploy(0);

    String allocation = cluster.get("/v1/service/" + name).at("/0/AllocID").asString();
    assertThat(
            cluster
                .get("/v1/client/allocation/" + allocation + "/checks")
                .findValuesAsString("Status"))
        .containsExactly("success");
    assertThat(writes()).isEmpty();
    assertThat(cluster.nomad("service", "info", name).succeeds())
        .contains("[blue,public]", allocation.substring(0, 8));
    assertThat(cluster.nomad("alloc", "checks", allocation).succeeds())
        .contains("ready", "success");
  }

  private ConsulNeverFlapsTest edit(String text, String replacement) {
    assertThat(file).containsOnlyOnce(text);
    file = file.replace(text, replacement);
    return this;
  }

  private void deploy(int inConsul) {
    submit();
    awaitDeployed(inConsul);
  }

  private void submit() {
    cluster.put("/v1/jobs", Map.of("Job", parsed()));
  }

  private JsonNode parsed() {
    return cluster.put("/v1/jobs/parse", Map.of("JobHCL", file, "Canonicalize", true));
  }

  private void awaitDeployed(int inConsul) {
    eventually()
        .untilAsserted(() -> {
          assertThat(deployment().path("Status").asString()).isEqualTo("successful");
          assertThat(consul.instances(name)).hasSize(inConsul).allMatch(Instance::passing);
        });
  }

  private JsonNode deployment() {
    return cluster.get("/v1/job/" + name + "/deployment");
  }

  private List<JsonNode> writes() {
    return cluster
        .get("/v1/steppe/service/" + name + "?writes=100")
        .path("Writes")
        .valueStream()
        .toList();
  }
}

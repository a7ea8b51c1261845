package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Replays the requests of clients that the tests cannot run: newer CLIs, nomad-pack and the
 * Autoscaler.
 */
class CurrentClientsTest {
  private final TestJob app = new TestJob();

  private ObjectNode request(String file) {
    return Api.JSON.valueToTree(TestJob.request(file));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "0",
        "false",
        "\"\"",
        "[]",
        "{}",
        "{\"On\": false, \"Of\": {\"All\": null}}"
      })
  void anUnknownKeyThatAsksForNothingIsSkippedEverywhere(String zero) {
    JsonNode value = Api.JSON.readTree(zero);
    app.run(app.file()).json();
    ObjectNode request = request(app.file());
    for (String place :
        List.of(
            "",
            "/Submission",
            "/Job",
            "/Job/TaskGroups/0",
            "/Job/TaskGroups/0/Tasks/0/Resources")) {
      request.withObject(place).set("Novelty", value);
    }

    assertThat(Api.put("/v1/jobs", request).json().path("NoChanges").asBoolean()).isTrue();
    assertThat(
            Api.put(
                    "/v1/namespace",
                    Map.of(
                        "Name", app.id, "Novelty", value, "Capabilities", Map.of("Novelty", value)))
                .status())
        .isEqualTo(200);
    assertThat(Api.delete("/v1/namespace/" + app.id).status()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "true", "\"x\"", "[0]", "{\"On\": true}"})
  void anUnknownKeyThatAsksForSomethingIsRefusedByName(String json) {
    for (String place : List.of("", "/Submission", "/Job/TaskGroups/0")) {
      ObjectNode request = request(app.file());
      request.withObject(place).set("Novelty", Api.JSON.readTree(json));

      Api.put("/v1/jobs", request).isRefused(400, "\"Novelty\"");
    }
    Api.get(app.path).isRefused(404, "job not found");
  }

  @Test
  void nomadPackLearnsOfAMissingJobFromTheStatusLineAndFindsItsJobsByMeta() throws IOException {
    var missing =
        (HttpURLConnection)
            URI.create(TestServer.shared().address() + app.path).toURL().openConnection();
    assertThat(missing.getHeaderField(0)).isEqualTo("HTTP/1.1 404 Not Found");
    missing.disconnect();

    app.run(app.file("meta = { \"pack.deployment_name\" = \"%s\" }".formatted(app.id), "")).json();

    String filter = Api.escape("Meta[\"pack.deployment_name\"] == \"%s\"".formatted(app.id));
    assertThat(Api.each(Api.get("/v1/jobs?namespace=*&filter=" + filter).json(), "ID"))
        .containsExactly(app.id);
    Api.delete(app.path + "?purge=true&global=true&eval_priority=0&no_shutdown_delay=false").json();
    assertThat(Api.get("/v1/jobs?namespace=*&filter=" + filter).json()).isEmpty();
  }

  @Test
  void anOlderClientRevertsWithTheTokensOfItsShell() {
    app.deploy(app.file());
    app.scale(3).json();

    Api.put(
            app.path + "/revert",
            Map.of("JobID", app.id, "JobVersion", 0, "ConsulToken", "c", "VaultToken", "v"))
        .json();

    assertThat(app.version()).isEqualTo(2);
  }

  @Test
  void aScaleWithNoCountChangesNothingAndIsKeptAmongTheLatestTwenty() {
    app.deploy(app.file());
    app.scale(3).json();
    Map<String, String> target = Map.of("Job", app.id, "Group", "app");
    for (int n = 0; n < 22; n++) {
      String dryRun =
          """
          {"Count": null, "Target": {"Job": "%s", "Group": "app"}, "Message": "dry run %d", "Error": %b,
           "Meta": {"nomad_autoscaler.dry_run": true}, "Region": "", "PolicyOverride": false}\
          """
              .formatted(app.id, n, n == 21);
      assertThat(Api.put(app.path + "/scale", dryRun).json().path("EvalID").asString()).isEmpty();
    }

    JsonNode events = app.read("/scale").at("/TaskGroups/app/Events");
    assertThat(app.version()).isOne();
    assertThat(Api.each(events, "Message"))
        .hasSize(21)
        .startsWith("dry run 21")
        .endsWith("dry run 2", "");
    assertThat(events.get(0).toString())
        .contains("\"PreviousCount\":3", "\"Count\":null", "\"Error\":true");
    Api.put(app.path + "/scale", Map.of("Target", Map.of("Group", "db")))
        .isRefused(400, "no group \"db\"");
    Api.put(app.path + "/scale", Map.of("Target", target, "Count", 1, "Error", true))
        .isRefused(400, "Error");
    Api.delete(app.path + "?purge=true").json();
    Api.put(app.path + "/scale", Map.of("Target", target)).isRefused(404, "job not found");
  }

  @Test
  void theAutoscalerDrainsANodeAndPurgesIt() {
    String node = "/v1/node/" + app.node.id();
    Api.put(
            node + "/drain",
            Map.of(
                "NodeID",
                app.node.id(),
                "DrainSpec",
                Map.of("Deadline", 900_000_000_000L),
                "Meta",
                Map.of("drained_by", "autoscaler")))
        .json();

    assertThat(
            Api.put(node + "/purge", Map.of("NodeID", app.node.id()))
                .json()
                .path("NodeModifyIndex")
                .asLong())
        .isPositive();

    assertThat(Api.each(Api.get("/v1/nodes?resources=true").json(), "ID"))
        .doesNotContain(app.node.id().toString());
  }

  @Test
  void aTimeLimitIsPlannedInPlaceAndOnlyForBatchWorkOnAgentsThatKnowIt() {
    String file = app.file("type = \"batch\"", "max_run_duration = \"1h\"");
    app.run(app.file("", "max_run_duration = \"1h\""))
        .isRefused(400, "max_run_duration", "only for batch");
    assertThat(app.plan(file).json().path("FailedTGAllocs").toString())
        .contains("max_run_duration");

    TestNode current =
        TestNode.joinCurrent(TestServer.shared(), app.datacenter, "http://127.0.0.1:1", "");
    app.run(file).json();
    current.obey();

    JsonNode plan = app.plan(file.replace("1h", "2h")).json();
    assertThat(plan.path("Diff").toString()).contains("MaxRunDuration");
    assertThat(plan.at("/Annotations/DesiredTGUpdates/app/InPlaceUpdate").asInt()).isOne();
  }
}

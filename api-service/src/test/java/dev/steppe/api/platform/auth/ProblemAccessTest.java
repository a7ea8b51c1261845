package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.testing.TestNode;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Who is shown a problem, and what a task wrote. */
class ProblemAccessTest {
  private static final String WRITTEN = "stderr: card 4111 declined";

  private final String team = Secured.newNamespace();
  private final String inTeam = "?namespace=" + team;
  private final TestNode node = Secured.node(team);

  @Test
  void whatATaskWroteTakesTheRightToReadLogsWhereverItIsQuoted() {
    String once =
        "update { progress_deadline = \"0s\" }\nreschedule {\nattempts = 0\nunlimited = false\n}";
    ROOT.put("/v1/jobs", Secured.request(Secured.file(team, once, "one"))).json();
    UUID allocation = crash();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() ->
            ROOT.get("/v1/job/web/deployment" + inTeam)
                .json()
                .path("Status")
                .asString()
                .equals("failed"));
    String deployment = ROOT.get("/v1/job/web/deployment" + inTeam).json().path("ID").asString();
    Secured reader = Secured.with("read", team);
    Secured writer = Secured.with("write", team);

    for (String path :
        List.of(
            "/v1/allocation/" + allocation,
            "/v1/allocations",
            "/v1/job/web/allocations",
            "/v1/deployment/" + deployment,
            "/v1/job/web/deployment",
            "/v1/steppe/problems",
            "/v1/steppe/job/web/problems")) {
      assertThat(writer.get(path + inTeam).json().toString())
          .as(path)
          .contains("exited with code 3", WRITTEN);
      assertThat(reader.get(path + inTeam).json().toString())
          .as(path)
          .contains("exited with code 3")
          .doesNotContain(WRITTEN);
    }
    assertThat(reader.get("/v1/deployments" + inTeam).json().toString()).doesNotContain(WRITTEN);
    assertThat(reader.get("/v1/jobs/statuses" + inTeam).json().toString()).doesNotContain(WRITTEN);
    try (Stream<String> events =
        Secured.open(
                writer.to("GET", "/v1/event/stream" + inTeam + "&index=1&topic=Allocation", ""))
            .body()) {
      assertThat(events.filter(line -> line.contains("Terminated")).findFirst().orElseThrow())
          .doesNotContain(WRITTEN);
    }

    JsonNode elsewhere =
        Secured.with("write", Secured.newNamespace()).get("/v1/steppe/problems?namespace=*").json();
    assertThat(elsewhere.path("Problems")).isEmpty();
    assertThat(elsewhere.path("Unseen").toString())
        .contains("may not read nodes", "every namespace")
        .doesNotContain(team);
  }

  @Test
  void aFailedRunIsKeptAndBlamedOnItsParentUntilALaterOneSucceeds() {
    String nightly =
        Secured.file(team, "reschedule { attempts = 0 }", "one")
            .replace("group \"app\"", "type = \"batch\"\nparameterized {}\ngroup \"app\"");
    ROOT.put("/v1/jobs", Secured.request(nightly)).json();
    String first = dispatch();
    crash();
    awaitResult(first, "failed");
    ROOT.put("/v1/system/gc", Map.of());
    assertThat(ROOT.get("/v1/steppe/job/web/problems" + inTeam).text())
        .contains("run-failed", first, "exited with code 3");

    String slow = dispatch();
    var timedOut = new TaskState.Event(Instant.now(), TaskState.TIMED_OUT, "", Map.of());
    node.report(node.work().getFirst(), Report.Status.COMPLETE, List.of(timedOut));
    awaitResult(slow, "failed");
    ROOT.put("/v1/system/gc", Map.of());
    assertThat(ROOT.get("/v1/steppe/job/web/problems" + inTeam).text())
        .contains("run-failed", slow, "max_run_duration");

    String second = dispatch();
    node.report(node.work().getFirst(), Report.Status.COMPLETE);
    awaitResult(second, "succeeded");
    assertThat(ROOT.get("/v1/steppe/job/web/problems" + inTeam).json().path("Problems")).isEmpty();
    ROOT.put("/v1/system/gc", Map.of());
    assertThat(ROOT.get("/v1/jobs" + inTeam).each("ID")).containsExactly("web");
  }

  @Test
  void theHistorySaysWhoAndWhy() {
    String rules = "namespace '%s' { policy = 'write' }".formatted(team);
    String pipeline = Secured.unique("pipeline");
    Secured.holding(pipeline, rules)
        .put("/v1/jobs", Secured.request(Secured.file(team, "update { max_parallel = 0 }", "one")))
        .json();
    String scaler = Secured.unique("scaler");
    Secured.holding(scaler, rules)
        .put(
            "/v1/job/web/scale" + inTeam,
            Map.of("Count", 2, "Target", Map.of("Group", "app"), "Message", "Sale day"))
        .json();

    assertThat(
            ROOT.get("/v1/job/web/versions" + inTeam)
                .json()
                .path("Origins")
                .valueStream()
                .map(
                    each -> each.path("Author").asString() + ": " + each.path("Reason").asString()))
        .containsExactly(
            scaler + ": Group \"app\" was scaled from 1 to 2. Sale day", pipeline + ": Submitted.");
  }

  private String dispatch() {
    return ROOT.put("/v1/job/web/dispatch" + inTeam, Map.of())
        .json()
        .path("DispatchedJobID")
        .asString();
  }

  private void awaitResult(String job, String result) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() ->
            ROOT.get("/v1/job/" + job + "/summary" + inTeam)
                .json()
                .path("Result")
                .asString()
                .equals(result));
  }

  private UUID crash() {
    AssignedAllocation assigned = node.work().getFirst();
    Instant now = Instant.now();
    node.report(
        assigned,
        Report.Status.FAILED,
        List.of(
            new TaskState.Event(
                now,
                TaskState.TERMINATED,
                "",
                Map.of(TaskState.Detail.EXIT_CODE, "3", TaskState.Detail.OUTPUT, WRITTEN)),
            new TaskState.Event(
                now,
                "Not Restarting",
                "",
                Map.of(
                    TaskState.Detail.RESTART_REASON,
                    "No attempts",
                    TaskState.Detail.FAILS_TASK,
                    "true"))));
    return assigned.allocation().id();
  }
}

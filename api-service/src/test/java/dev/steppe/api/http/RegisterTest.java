package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.job.JobVersionsResponse;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.ScaleStatus;
import dev.steppe.wire.plan.PlanResponse;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RegisterTest {
  private final TestJob app = new TestJob();

  private void isNoOp(Object request) {
    long index = app.read("").path("JobModifyIndex").asLong();
    List<String> allocations = app.wanted();

    var plan = Api.put(app.path + "/plan", request).as(PlanResponse.class);
    var run = Api.put("/v1/jobs", request).as(JobWriteResponse.class);

    assertThat(plan.diff().type()).isEqualTo("None");
    assertThat(plan.verdict()).isEqualTo("no-change");
    assertThat(plan.annotations().desiredTgUpdates())
        .containsExactly(
            Map.entry(
                "app", new PlanResponse.DesiredUpdates(0, 0, 0, 0, 0, 0, allocations.size())));
    assertThat(List.of(plan.warnings(), run.warnings()))
        .allMatch(text -> text.contains("no changes"));
    assertThat(run.noChanges()).isTrue();
    assertThat(
            List.of(
                plan.jobModifyIndex(),
                run.jobModifyIndex(),
                app.read("").path("JobModifyIndex").asLong()))
        .containsOnly(index);
    assertThat(app.wanted()).isEqualTo(allocations);
    var evaluation =
        Api.get("/v1/evaluation/" + run.evalId() + "?related=true").as(EvaluationView.class);
    assertThat(List.of(evaluation.status(), evaluation.jobId(), evaluation.deploymentId()))
        .containsExactly("complete", app.id, "");
    assertThat(Api.get("/v1/evaluation/" + run.evalId() + "/allocations").json()).isEmpty();
  }

  @Test
  void anUnchangedJobAnswersWithAnIndexThatCanBeEnforced() {
    long index = app.deploy(app.file()).path("JobModifyIndex").asLong();

    isNoOp(TestJob.request(app.file(), "EnforceIndex", true, "JobModifyIndex", index));
  }

  @Test
  void aCommentChangesOnlyTheStoredText() {
    app.deploy(app.file());
    String commented = "# Größe matters.\n" + app.file();

    isNoOp(TestJob.request(commented));

    assertThat(app.read("/submission?version=0").path("Source").asString()).isEqualTo(commented);
  }

  @Test
  void theSubmitterIsNoPartOfTheJob() {
    app.deploy(app.file());
    ObjectNode job =
        Api.parse(app.file()).put("NomadTokenID", "token-b").put("VaultToken", "token-b");
    var request = Map.of("Job", job, "Diff", true, "SecretID", "token-b");

    isNoOp(request);

    var plan =
        Api.request(app.path + "/plan")
            .header("X-Nomad-Token", "token-b")
            .POST(HttpRequest.BodyPublishers.ofString(Api.JSON.writeValueAsString(request)));
    assertThat(Api.send(plan).json().toString() + app.read("")).doesNotContain("token-b");
  }

  @Test
  void aJobThatIsReadAndPostedBackIsUnchanged() {
    app.deploy(
        app.file(
            TestJob.QUICK_UPDATES + "\nmeta { db_password = \"hunter2\" }",
            """
            network {
              port "http" {}
              port "admin" { static = 9901 }
            }
            spread { attribute = "${node.unique.name}" }
            """));
    JsonNode read = app.read("");

    isNoOp(Map.of("Job", read, "Diff", true));

    assertThat(read.at("/Meta/db_password").asString()).isEqualTo("hunter2");
    assertThat(Api.put(app.path, Map.of("Job", read)).json().path("NoChanges").asBoolean())
        .isTrue();
    Api.put("/v1/job/another", Map.of("Job", read)).isRefused(400, "another", app.id);
  }

  @Test
  void aCheckIndexIsRefusedInNomadsWords() {
    app.run(app.file(), "EnforceIndex", true, "JobModifyIndex", 7)
        .isRefused(500, "Enforcing job modify index 7: job does not exist");
    long index = app.run(app.file(), "EnforceIndex", true).json().path("JobModifyIndex").asLong();

    app.run(app.release("r2"), "EnforceIndex", true)
        .isRefused(500, "Enforcing job modify index 0: job already exists");
    String conflict =
        "Enforcing job modify index 1: job exists with conflicting job modify index: " + index;
    app.run(app.release("r2"), "EnforceIndex", true, "JobModifyIndex", 1).isRefused(500, conflict);
    app.plan(app.release("r2"), "EnforceIndex", true, "JobModifyIndex", 1).isRefused(500, conflict);
    assertThat(app.version()).isZero();
  }

  @Test
  void aScaleSurvivesAFileThatPreservesCounts() {
    app.deploy(app.file());
    app.scale(3).json();
    app.settle();

    isNoOp(TestJob.request(app.file(), "PreserveCounts", true));

    var scale = Api.get(app.path + "/scale").as(ScaleStatus.class).taskGroups().get("app");
    assertThat(List.of((long) scale.desired(), scale.running())).containsOnly(3L);
    assertThat(scale.events())
        .singleElement()
        .returns(2, ScaleStatus.ScaleEventView::previousCount);
  }

  @Test
  void aScaleDuringADeploymentIsRefused() {
    app.run(app.file()).json();
    JsonNode deployment = app.read("/deployment");

    app.scale(3).isRefused(400, "job scaling blocked due to active deployment");

    assertThat(app.read("/deployment")).isEqualTo(deployment);
  }

  @Test
  void theFirstOfFiftyVersionsCanBeRevertedTo() {
    ObjectNode job = Api.parse(app.file("", "count = 0"));
    IntStream.range(0, 50)
        .forEach(n -> Api.put("/v1/jobs", Map.of("Job", job.put("Priority", n + 1))).json());

    Api.put(app.path + "/revert", Map.of("JobVersion", 49)).isRefused(409, "current version");
    Api.put(app.path + "/revert", Map.of("JobVersion", 0, "EnforcePriorVersion", 49)).json();

    var history = Api.get(app.path + "/versions?diffs=true").as(JobVersionsResponse.class);
    assertThat(history.versions()).hasSize(51);
    assertThat(history.diffs()).hasSize(50);
    assertThat(history.diffs().getFirst().fields())
        .containsExactly(new JobDiffView.FieldDiffView("Edited", "Priority", "50", "1", List.of()));
  }

  @Test
  void aRedeployReplacesEveryInstanceAndSaysWhy() {
    app.deploy(app.file());
    List<String> before = app.wanted();

    var answer = Api.put("/v1/steppe/job/" + app.id + "/redeploy", "").as(JobWriteResponse.class);
    app.settle();

    assertThat(Api.get("/v1/deployment/" + answer.deploymentId()).json().path("Status").asString())
        .isEqualTo("successful");
    assertThat(app.wanted()).hasSize(2).doesNotContainAnyElementsOf(before);
    var old = Api.get("/v1/allocation/" + before.getFirst()).as(AllocationView.class);
    assertThat(old.history().getLast().reason().kind()).isEqualTo("redeployed");
    assertThat(app.wanted()).contains(old.nextAllocation());
  }

  @Test
  void anUnchangedJobWhoseDeploymentFailedOffersARetry() {
    String deployment = app.run(app.file()).json().path("DeploymentID").asString();
    Api.put("/v1/deployment/fail/" + deployment, "").json();

    assertThat(app.run(app.file()).json().path("Warnings").asString())
        .contains("no changes", "`steppe job redeploy ");
  }
}

package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.deployment.DeploymentWriteResponse;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.node.NodeView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Deployments, allocations and nodes, with the fields without which Nomad's CLI panics. */
class OperationsTest {
  private final TestJob app = new TestJob();
  private final String nodePath = "/v1/node/" + app.node.id();

  private static void hasAll(JsonNode json, String... pointers) {
    assertThat(pointers)
        .allMatch(pointer -> !json.at(pointer).isMissingNode() && !json.at(pointer).isNull());
  }

  private DeploymentView deployment(String id) {
    return Api.get("/v1/deployment/" + id).as(DeploymentView.class);
  }

  @Test
  void answersHoldWhatNomadsCliCannotDoWithout() {
    app.deploy(app.file(TestJob.QUICK_UPDATES, "network {\n port \"http\" {}\n}"));
    String[] ofAllocation = {
      "/Job/Version",
      "/Job/Type",
      "/Job/TaskGroups/0/Name",
      "/Resources/CPU",
      "/Resources/MemoryMB",
      "/Resources/DiskMB",
      "/TaskResources/main/CPU",
      "/TaskResources/main/MemoryMB",
      "/AllocatedResources/Shared/Ports/0/HostIP",
      "/TaskStates/main/StartedAt",
      "/DeploymentStatus/Healthy",
      "/Metrics",
      "/History/0/Reason/Description",
      "/ConsulErrors"
    };

    hasAll(Api.get("/v1/allocation/" + app.wanted().getFirst()).json(), ofAllocation);
    hasAll(Api.get(nodePath + "/allocations").json().get(0), ofAllocation);
    hasAll(
        Api.get(nodePath).json(),
        "/NodeResources/Cpu/CpuShares",
        "/ReservedResources/Memory/MemoryMB",
        "/HTTPAddr");
    hasAll(
        Api.get("/v1/jobs?prefix=" + app.id).json().get(0),
        "/JobSummary/Namespace",
        "/JobSummary/Summary/app/Running");
    hasAll(
        app.read(""),
        "/ID",
        "/Name",
        "/Namespace",
        "/Type",
        "/Priority",
        "/Status",
        "/SubmitTime",
        "/Stop",
        "/Version",
        "/Stable",
        "/Region");
    assertThat(List.of("Periodic", "ParameterizedJob")).noneMatch(app.read("")::hasNonNull);
  }

  @Test
  void aCanaryIsPausedResumedAndPromoted() {
    String file = app.file("update {\n canary = 1\n min_healthy_time = \"1ms\"\n}", "count = 2");
    app.deploy(file);
    String id = app.run(file.replace("r1", "r2")).json().path("DeploymentID").asString();
    Api.put("/v1/deployment/promote/" + id, Map.of("All", true)).isRefused(409, "healthy");

    Api.put("/v1/deployment/pause/" + id, Map.of("Pause", true)).json();
    assertThat(deployment(id).status()).isEqualTo("paused");
    Api.put("/v1/deployment/pause/" + id, Map.of("Pause", false)).json();
    app.until(() -> deployment(id).taskGroups().get("app").healthyAllocs() == 1);
    assertThat(Api.each(Api.get("/v1/deployment/allocations/" + id).json(), "ID"))
        .isEqualTo(deployment(id).taskGroups().get("app").placedCanaries());
    Api.put("/v1/deployment/promote/" + id, Map.of("Groups", List.of("app"))).json();
    app.settle();

    assertThat(Api.each(Api.get("/v1/deployments?prefix=" + id.substring(0, 8)).json(), "Status"))
        .containsExactly("successful");
    Api.put("/v1/deployment/promote/" + id, Map.of("All", true))
        .isRefused(409, "can't promote terminal deployment");
  }

  @Test
  void failingADeploymentSaysWhatItRevertedTo() {
    String file = app.file("update {\n auto_revert = true\n min_healthy_time = \"1ms\"\n}", "");
    app.deploy(file);
    String id = app.run(file.replace("r1", "r2")).json().path("DeploymentID").asString();

    var answer =
        Api.put("/v1/deployment/fail/" + id, Map.of("DeploymentID", id))
            .as(DeploymentWriteResponse.class);

    assertThat(answer.revertedJobVersion()).isZero();
    assertThat(app.version()).isEqualTo(2);
  }

  @Test
  void aStoppedAllocationIsReplacedAndKeepsTheReason() {
    app.deploy(app.file());
    String stopped = app.wanted().getFirst();

    String evaluation =
        Api.put("/v1/allocation/" + stopped + "/stop", "").json().path("EvalID").asString();

    var old = Api.get("/v1/allocation/" + stopped).as(AllocationView.class);
    assertThat(old.desiredStatus()).isEqualTo("stop");
    assertThat(old.desiredDescription()).contains("operator");
    assertThat(Api.each(Api.get("/v1/evaluation/" + evaluation + "/allocations").json(), "ID"))
        .contains(old.nextAllocation());
  }

  @Test
  void whatDoesNotFitIsExplainedByItsEvaluation() {
    String id =
        app.run(app.file("type = \"batch\"", "count = 13")).json().path("EvalID").asString();

    var evaluation = Api.get("/v1/evaluation/" + id).as(EvaluationView.class);

    assertThat(evaluation.failedTgAllocs().get("app").coalescedFailures()).isEqualTo(2);
    assertThat(Api.each(Api.get("/v1/evaluations?status=blocked&job=" + app.id).json(), "ID"))
        .containsExactly(evaluation.blockedEval());
  }

  @Test
  void aDrainKeepsANodeIneligibleUntilItIsEnded() {
    app.deploy(app.file());
    long hour = Duration.ofHours(1).toNanos();

    Api.put(
            nodePath + "/drain",
            Map.of(
                "DrainSpec",
                Map.of("Deadline", hour),
                "MarkEligible",
                true,
                "Meta",
                Map.of("message", "disk")))
        .json();

    NodeView draining = Api.get(nodePath).as(NodeView.class);
    assertThat(draining.drainStrategy().deadline()).isEqualTo(hour);
    assertThat(draining.schedulingEligibility()).isEqualTo("ineligible");
    assertThat(draining.lastDrain().meta()).containsEntry("message", "disk");
    Api.put(nodePath + "/eligibility", Map.of("Eligibility", "eligible"))
        .isRefused(400, "draining");

    Api.put(nodePath + "/drain", Map.of("MarkEligible", true)).json();

    NodeView back = Api.get(nodePath).as(NodeView.class);
    assertThat(back.drainStrategy()).isNull();
    assertThat(back.schedulingEligibility()).isEqualTo("eligible");
  }
}

package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SchedulerConfigTest {
  private static final String PATH = "/v1/operator/scheduler/configuration";

  private static Api.Reply setServices(boolean on) {
    return Api.put(PATH, Map.of("PreemptionConfig", Map.of("ServiceSchedulerEnabled", on)));
  }

  /** One instance that needs all but 50 MB of the other's node. */
  private static String urgent(TestJob beside) {
    return beside
        .file(TestJob.QUICK_UPDATES + "\npriority = 90", "")
        .replace(beside.id, "urgent-" + beside.id)
        .replace("memory = 100", "memory = 950");
  }

  @AfterEach
  void turnOff() {
    setServices(false).json();
  }

  @Test
  void itIsOffUntilSetAndOnlyARealChangeAtTheRightIndexMovesIt() {
    JsonNode before = Api.get(PATH).json().path("SchedulerConfig");
    long index = before.path("ModifyIndex").asLong();
    assertThat(before.path("PreemptionConfig").valueStream())
        .hasSize(4)
        .noneMatch(JsonNode::asBoolean);
    assertThat(Api.put(PATH, before).json().path("Index").asLong()).isEqualTo(index);
    var wanted = Map.of("PreemptionConfig", Map.of("SysBatchSchedulerEnabled", true));
    assertThat(Api.put(PATH + "?cas=" + (index + 1), wanted).json().path("Updated").asBoolean())
        .isFalse();
    assertThat(Api.get(PATH).json().path("SchedulerConfig")).isEqualTo(before);
    assertThat(Api.put(PATH + "?cas=" + index, wanted).json().path("Updated").asBoolean()).isTrue();
    assertThat(
            Api.get(PATH)
                .json()
                .at("/SchedulerConfig/PreemptionConfig/SysBatchSchedulerEnabled")
                .asBoolean())
        .isTrue();
  }

  @Test
  void whatItCannotDoIsRefusedByName() {
    Map.of(
            "SchedulerAlgorithm",
            "spread",
            "MemoryOversubscriptionEnabled",
            false,
            "RejectJobRegistration",
            true,
            "PauseEvalBroker",
            true)
        .forEach((field, value) -> Api.put(PATH, Map.of(field, value)).isRefused(400, field));
  }

  @Test
  void aJobThatWaitsPreemptsOnceItMayButOnlyWhatTheBudgetAllows() {
    var app = new TestJob();
    app.deploy(app.file());
    String urgent = "/v1/job/urgent-" + app.id;
    app.run(urgent(app)).json();
    setServices(true).json();

    // Both instances are in the way, and only one may be missing.
    JsonNode plan =
        Api.put(urgent + "/plan", TestJob.request(urgent(app).replace("r1", "r2"))).json();
    assertThat(plan.path("Verdict").asString()).isEqualTo("would-not-complete");
    assertThat(plan.at("/Annotations/PreemptedAllocs")).isEmpty();
    assertThat(app.wanted()).hasSize(2);

    app.run(app.file(TestJob.QUICK_UPDATES, "count = 2\nmigrate { max_parallel = 2 }")).json();
    app.until(() ->
        Api.each(Api.get(urgent + "/allocations").json(), "ClientStatus")
            .equals(List.of("running")));
    assertThat(app.wanted()).isEmpty();
  }

  @Test
  void aReviewedPlanNamesItsVictimAndIsApplied() {
    var app = new TestJob();
    app.deploy(app.file(TestJob.QUICK_UPDATES, ""));
    setServices(true).json();
    JsonNode plan =
        Api.put("/v1/job/urgent-" + app.id + "/plan", TestJob.request(urgent(app))).json();
    assertThat(Api.each(plan.at("/Annotations/PreemptedAllocs"), "ID")).isEqualTo(app.wanted());

    String evaluation =
        app.run(urgent(app), "PlanDigest", plan.path("PlanDigest").asString())
            .json()
            .path("EvalID")
            .asString();
    assertThat(Api.get("/v1/evaluation/" + evaluation).json().path("FailedTGAllocs")).isEmpty();
    app.until(() -> app.wanted().isEmpty());
  }
}

package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.wire.job.JobDiffView;
import dev.steppe.wire.plan.PlanResponse;
import dev.steppe.wire.plan.WaveView;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static final String SERVICE =
      """
      count = 2
      network {
        port "http" {}
      }
      service {
        name = "web"
        port = "http"
      }
      """;

  private final TestJob app = new TestJob();

  private PlanResponse plan(String file) {
    return app.plan(file).as(PlanResponse.class);
  }

  private PlanResponse planOperation(String name, Map<String, Object> fields) {
    return Api.put("/v1/steppe/job/" + app.id + "/plan", Map.of(name, fields))
        .as(PlanResponse.class);
  }

  @Test
  void aPlanGivesTheWholeRolloutAndItsReason() {
    app.deploy(app.file());

    PlanResponse plan = plan(app.release("r2"));

    assertThat(plan.annotations().desiredTgUpdates().get("app").destructiveUpdate()).isEqualTo(2);
    assertThat(plan.waves())
        .hasSize(2)
        .flatMap(WaveView::steps)
        .allSatisfy(step ->
            assertThat(step.reason().fields()).containsExactly("task[\"main\"].env[\"RELEASE\"]"));
    assertThat(plan.forecast().lowestHealthy()).isOne();
    assertThat(plan.groups().get("app").affectedAllocIds())
        .containsExactlyInAnyOrderElementsOf(app.wanted());
    assertThat(plan.before().json().at("/TaskGroups/0/Tasks/0/Env/RELEASE").asString())
        .isEqualTo("r1");
    assertThat(plan.after().json().at("/TaskGroups/0/Tasks/0/Env/RELEASE").asString())
        .isEqualTo("r2");
    var group = plan.diff().taskGroups().getFirst();
    assertThat(group.updates()).containsExactly(Map.entry("create/destroy update", 2L));
    assertThat(group.tasks().getFirst().fields())
        .containsExactly(
            new JobDiffView.FieldDiffView(
                "Edited", "Env[RELEASE]", "r1", "r2", List.of("forces create/destroy update")));
    assertThat(plan.warnings()).contains("wave 1: replace", "wave 2: replace", "env[\"RELEASE\"]");
    assertThat(app.version()).isZero();
  }

  @Test
  void aPlanOfANewJobSaysWhatConsulWillSeeAndStoresNothing() {
    Api.Reply reply = app.plan(app.file("", SERVICE));
    PlanResponse plan = reply.as(PlanResponse.class);

    assertThat(plan.consulEffects())
        .singleElement()
        .returns("register", it -> it.kind())
        .returns(2, it -> it.instances());
    assertThat(plan.warnings()).contains("Consul:", "register 2 instances of \"web\"");
    assertThat(reply.json().at("/Annotations/DesiredTGUpdates/app/Place").asInt()).isEqualTo(2);
    assertThat(List.of("Before", "NextPeriodicLaunch", "FailedTGAllocs"))
        .allMatch(key -> reply.json().get(key).isNull());
    Api.get(app.path).isRefused(404, "job not found");
  }

  @Test
  void noChangeInPlaceDestructiveAndNoRoomAreToldApart() {
    app.deploy(app.file());

    PlanResponse inPlace = plan(app.file().replace("driver =", "kill_timeout = \"6s\"\ndriver ="));
    PlanResponse destructive = plan(app.release("r2"));

    assertThat(plan(app.file()).verdict()).isEqualTo("no-change");
    assertThat(List.of(inPlace.verdict(), destructive.verdict())).containsOnly("changes");
    assertThat(inPlace.groups().get("app").changes())
        .extracting("before", "after", "effect")
        .containsExactly(org.assertj.core.api.Assertions.tuple("5s", "6s", "in-place"));
    assertThat(destructive.groups().get("app").changes())
        .extracting("effect")
        .containsExactly("replace");
    assertThat(plan(app.file().replace("memory = 100", "memory = 2000")).verdict())
        .isEqualTo("would-not-complete");
  }

  @Test
  void aLaterWaveThatWouldNotFitFailsThePlan() {
    app.deploy(app.file());

    PlanResponse plan = plan(app.file().replace("memory = 100", "memory = 600"));

    assertThat(plan.groups().get("app").shortfall().wave()).isEqualTo(2);
    assertThat(plan.failedTgAllocs().get("app").dimensionExhausted()).containsOnlyKeys("memory");
    assertThat(plan.failedTgAllocs().get("app").ruledOut().getFirst().nodeId())
        .isEqualTo(app.node.id().toString());
    assertThat(plan.warnings()).contains("would not complete", "needs 600 MB");
  }

  @Test
  void aChangedSecretIsShownButMasked() {
    app.deploy(app.file().replace("RELEASE = \"r1\"", "API_TOKEN = \"old-hunter\""));
    String file = app.file().replace("RELEASE = \"r1\"", "API_TOKEN = \"new-hunter\"");

    assertThat(app.plan(file).json().toString()).contains("API_TOKEN").doesNotContain("hunter");
    app.run(file).json();
    assertThat(app.read("/versions?diffs=true").path("Diffs").toString())
        .contains("API_TOKEN")
        .doesNotContain("hunter");
  }

  @Test
  void operationsCanBePlannedToo() {
    app.deploy(app.file());
    app.deploy(app.release("r2"));

    assertThat(
            planOperation("Scale", Map.of("Group", "app", "Count", 5))
                .groups()
                .get("app")
                .summary())
        .isEqualTo("3 created, 2 unchanged");
    assertThat(planOperation("Stop", Map.of()).groups().get("app").summary())
        .isEqualTo("2 stopped");
    assertThat(planOperation("Revert", Map.of("JobVersion", 0)).groups().get("app").summary())
        .isEqualTo("2 replaced");
    assertThat(planOperation("Redeploy", Map.of()).groups().get("app").summary())
        .isEqualTo("2 replaced");
    Api.put("/v1/steppe/job/" + app.id + "/plan", Map.of()).isRefused(400, "exactly one");
    assertThat(app.version()).isOne();
  }

  @Test
  void onlyTheReviewedFileIsApplied() {
    app.deploy(app.file());
    String digest = plan(app.release("r2")).planDigest();

    app.run(app.release("r3"), "PlanDigest", digest).isRefused(409, "job");
    app.run(app.release("r2"), "PlanDigest", digest, "PreserveCounts", true)
        .isRefused(409, "option");
    assertThat(app.run(app.release("r2"), "PlanDigest", "forged").status()).isEqualTo(409);
    assertThat(app.version()).isZero();

    assertThat(app.run(app.release("r2"), "PlanDigest", digest).json().path("JobVersion").asInt())
        .isOne();
  }

  @Test
  void aPlanIsRefusedOnceItsOutcomeWouldDiffer() {
    app.deploy(app.file());
    String larger = app.file().replace("count = 2", "count = 3");
    String digest = plan(larger).planDigest();

    Api.put("/v1/node/" + app.node.id() + "/drain", Map.of("DrainSpec", Map.of("Deadline", 0)))
        .json();

    assertThat(app.run(larger, "PlanDigest", digest).status()).isEqualTo(409);
    assertThat(app.version()).isZero();
  }

  @Test
  void ofTwentyConcurrentAppliesExactlyOneWins() {
    app.deploy(app.file());
    List<Map<String, Object>> requests =
        IntStream.range(0, 20)
            .mapToObj(n -> app.release("rival-" + n))
            .map(file -> TestJob.request(file, "PlanDigest", plan(file).planDigest()))
            .toList();

    List<Integer> statuses;
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var running =
          requests.stream()
              .map(request ->
                  CompletableFuture.supplyAsync(
                      () -> Api.put("/v1/jobs", request).status(), threads))
              .toList();
      statuses = running.stream().map(CompletableFuture::join).toList();
    }

    assertThat(statuses).containsOnlyOnce(200).containsOnly(200, 409);
    assertThat(app.version()).isOne();
    assertThat(app.read("").at("/TaskGroups/0/Tasks/0/Env/RELEASE").asString())
        .isEqualTo("rival-" + statuses.indexOf(200));
  }
}

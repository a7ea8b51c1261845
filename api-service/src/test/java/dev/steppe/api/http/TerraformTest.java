package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.wire.evaluation.EvaluationView;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The calls of the provider's {@code nomad_job}, in its order and with its comparisons. */
class TerraformTest {
  private final TestJob app = new TestJob("404");

  /** What the provider keeps in its state after a read. */
  private record State(String jobspec, String format, long jobModifyIndex) {}

  private State refresh() {
    JsonNode job = app.read("?namespace=default");
    assertThat(
            List.of(
                "ID",
                "Version",
                "Type",
                "Region",
                "Namespace",
                "Status",
                "SubmitTime",
                "Stop",
                "Priority"))
        .allMatch(job::hasNonNull);
    JsonNode submission =
        app.read("/submission?namespace=default&version=" + job.path("Version").asLong());
    return new State(
        submission.path("Source").asString(),
        submission.path("Format").asString(),
        job.path("JobModifyIndex").asLong());
  }

  private static boolean drifted(State state, String configured) {
    return !JobEquivalence.same(JobReader.read(state.jobspec()), JobReader.read(configured));
  }

  private void apply(String file) {
    String evaluation =
        app.run(file, "PolicyOverride", false, "PreserveCounts", false)
            .json()
            .path("EvalID")
            .asString();
    JsonNode evaluated = Api.get("/v1/evaluation/" + evaluation).json();
    assertThat(evaluated.path("Status").asString()).isEqualTo("complete");
    String deployment = "/v1/deployment/" + evaluated.path("DeploymentID").asString();
    app.until(() -> Api.get(deployment).json().path("Status").asString().equals("successful"));
  }

  @Test
  void createRefreshEmptyPlanUpdateDriftImportDestroy() {
    Api.get(app.path + "?namespace=default").isRefused(404, "job not found");
    apply(app.file());
    State created = refresh();
    assertThat(created.jobspec()).isEqualTo(app.file());
    assertThat(refresh()).isEqualTo(created);

    String updated = app.release("r2");
    assertThat(drifted(created, updated)).isTrue();
    assertThat(app.plan(updated, "Diff", false).json().path("JobModifyIndex").asLong())
        .isEqualTo(created.jobModifyIndex());
    apply(updated);
    assertThat(drifted(refresh(), updated)).isFalse();

    Api.put("/v1/jobs", Map.of("Job", app.read("").asObject().put("Priority", 70))).json();
    app.settle();
    State imported = refresh();
    assertThat(drifted(imported, updated)).isTrue();
    assertThat(app.run(imported.jobspec()).json().path("NoChanges").asBoolean()).isTrue();
    app.run(updated).json();
    assertThat(drifted(refresh(), updated)).isFalse();

    Api.delete(app.path + "?purge=false").json();
    assertThat(app.read("").path("Status").asString()).isEqualTo("dead");
    assertThat(Api.delete(app.path + "?purge=true").json().path("NoChanges").asBoolean()).isFalse();
    Api.get(app.path).isRefused(404, "job not found");
  }

  @Test
  void aScaleOfAGroupWithoutAScalingBlockShowsAsDrift() {
    apply(app.file());

    app.scale(5).json();

    assertThat(refresh().format()).isEqualTo("hcl2");
    assertThat(drifted(refresh(), app.file())).isTrue();
    assertThat(drifted(refresh(), app.file().replace("count = 2", "count = 5"))).isFalse();
  }

  @Test
  void aJobThatWasSubmittedAsJsonDriftsInJson() {
    var job = Map.of("Job", Api.parse(app.file()));
    app.run(
            app.file(),
            "Submission",
            Map.of("Source", Api.JSON.writeValueAsString(job), "Format", "json"))
        .json();
    app.settle();

    app.scale(5).json();

    assertThat(refresh().format()).isEqualTo("json");
    assertThat(Api.JSON.readTree(refresh().jobspec()).at("/Job/TaskGroups/0/Count").asInt())
        .isEqualTo(5);
  }

  @Test
  void plansOfAnAppliedJobAreEmptyAndLeaveItsIndexAlone() {
    apply(app.file());
    State applied = refresh();

    for (int i = 0; i < 2; i++) {
      assertThat(app.plan(app.file()).json().at("/Diff/Type").asString()).isEqualTo("None");
      assertThat(refresh()).isEqualTo(applied);
    }
  }

  @Test
  void everyReadKeepsTheSubmittedOrder() {
    String tasks =
        Stream.of("zeta", "alpha", "omega")
            .map(
                """
                task "%s" {
                  driver = "raw_exec"
                  config { command = "/bin/true" }
                }
                """
                    ::formatted)
            .collect(Collectors.joining());
    app.run(app.file("", "count = 0\n" + tasks)).json();

    assertThat(
            IntStream.range(0, 20)
                .mapToObj(_ -> app.read("").path("TaskGroups").toString())
                .distinct())
        .hasSize(1);
    assertThat(Api.each(app.read("").at("/TaskGroups/0/Tasks"), "Name"))
        .containsExactly("zeta", "alpha", "omega", "main");
  }

  @Test
  void aScaleOfAGroupWithAScalingBlockIsNoDrift() {
    String file = app.file(TestJob.QUICK_UPDATES, "scaling {\n min = 1\n max = 5\n}");
    apply(file);
    State applied = refresh();

    app.scale(4).json();

    assertThat(app.version()).isOne();
    assertThat(refresh().jobModifyIndex()).isGreaterThan(applied.jobModifyIndex());
    assertThat(refresh().jobspec()).isEqualTo(file);
  }

  @Test
  void aBatchJobsEvaluationCanBeReadAtOnce() {
    String id = app.run(app.file("type = \"batch\"", "")).json().path("EvalID").asString();

    var evaluation = Api.get("/v1/evaluation/" + id).as(EvaluationView.class);

    assertThat(List.of(evaluation.status(), evaluation.deploymentId()))
        .containsExactly("complete", "");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "?region=x4044",
        "?index=404x",
        "/submission?version=404",
        "/submission?version=404x"
      })
  void noErrorSays404WhileTheJobExists(String request) {
    app.run(app.file()).json();

    Api.Reply reply = Api.get(app.path + request);

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.text()).doesNotContain("404");
  }
}

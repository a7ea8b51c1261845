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
  private final Site site = new Site("404");

  /** What the provider keeps in its state after a read. */
  private record State(String jobspec, String format, long jobModifyIndex) {}

  private State refresh() {
    JsonNode job = site.read("?namespace=default");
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
        site.read("/submission?namespace=default&version=" + job.path("Version").asLong());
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
        site.run(file, "PolicyOverride", false, "PreserveCounts", false)
            .json()
            .path("EvalID")
            .asString();
    JsonNode evaluated = Api.get("/v1/evaluation/" + evaluation).json();
    assertThat(evaluated.path("Status").asString()).isEqualTo("complete");
    String deployment = "/v1/deployment/" + evaluated.path("DeploymentID").asString();
    site.until(() -> Api.get(deployment).json().path("Status").asString().equals("successful"));
  }

  @Test
  void createRefreshEmptyPlanUpdateDriftImportDestroy() {
    Api.get(site.path + "?namespace=default").isRefused(404, "job not found");
    apply(site.file());
    State created = refresh();
    assertThat(created.jobspec()).isEqualTo(site.file());
    assertThat(refresh()).isEqualTo(created);

    String updated = site.release("r2");
    assertThat(drifted(created, updated)).isTrue();
    assertThat(site.plan(updated, "Diff", false).json().path("JobModifyIndex").asLong())
        .isEqualTo(created.jobModifyIndex());
    apply(updated);
    assertThat(drifted(refresh(), updated)).isFalse();

    Api.put("/v1/jobs", Map.of("Job", site.read("").asObject().put("Priority", 70))).json();
    site.settle();
    State imported = refresh();
    assertThat(drifted(imported, updated)).isTrue();
    assertThat(site.run(imported.jobspec()).json().path("NoChanges").asBoolean()).isTrue();
    site.run(updated).json();
    assertThat(drifted(refresh(), updated)).isFalse();

    Api.delete(site.path + "?purge=false").json();
    assertThat(site.read("").path("Status").asString()).isEqualTo("dead");
    assertThat(Api.delete(site.path + "?purge=true").json().path("NoChanges").asBoolean())
        .isFalse();
    Api.get(site.path).isRefused(404, "job not found");
  }

  @Test
  void t1_aScaleOfAGroupWithoutAScalingBlockShowsAsDrift() {
    apply(site.file());

    site.scale(5).json();

    assertThat(refresh().format()).isEqualTo("hcl2");
    assertThat(drifted(refresh(), site.file())).isTrue();
    assertThat(drifted(refresh(), site.file().replace("count = 2", "count = 5"))).isFalse();
  }

  @Test
  void t1_aJobThatWasSubmittedAsJsonDriftsInJson() {
    var job = Map.of("Job", Api.parse(site.file()));
    site.run(
            site.file(),
            "Submission",
            Map.of("Source", Api.JSON.writeValueAsString(job), "Format", "json"))
        .json();
    site.settle();

    site.scale(5).json();

    assertThat(refresh().format()).isEqualTo("json");
    assertThat(Api.JSON.readTree(refresh().jobspec()).at("/Job/TaskGroups/0/Count").asInt())
        .isEqualTo(5);
  }

  @Test
  void t2_plansOfAnAppliedJobAreEmptyAndLeaveItsIndexAlone() {
    apply(site.file());
    State applied = refresh();

    for (int i = 0; i < 2; i++) {
      assertThat(site.plan(site.file()).json().at("/Diff/Type").asString()).isEqualTo("None");
      assertThat(refresh()).isEqualTo(applied);
    }
  }

  @Test
  void t3_everyReadKeepsTheSubmittedOrder() {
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
    site.run(site.file("", "count = 0\n" + tasks)).json();

    assertThat(
            IntStream.range(0, 20)
                .mapToObj(_ -> site.read("").path("TaskGroups").toString())
                .distinct())
        .hasSize(1);
    assertThat(Api.each(site.read("").at("/TaskGroups/0/Tasks"), "Name"))
        .containsExactly("zeta", "alpha", "omega", "main");
  }

  @Test
  void t4_aScaleOfAGroupWithAScalingBlockIsNoDrift() {
    String file = site.file(Site.QUICK_UPDATES, "scaling {\n min = 1\n max = 5\n}");
    apply(file);
    State applied = refresh();

    site.scale(4).json();

    assertThat(site.version()).isOne();
    assertThat(refresh().jobModifyIndex()).isGreaterThan(applied.jobModifyIndex());
    assertThat(refresh().jobspec()).isEqualTo(file);
  }

  @Test
  void t5_aBatchJobsEvaluationCanBeReadAtOnce() {
    String id = site.run(site.file("type = \"batch\"", "")).json().path("EvalID").asString();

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
    site.run(site.file()).json();

    Api.Reply reply = Api.get(site.path + request);

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.text()).doesNotContain("404");
  }
}

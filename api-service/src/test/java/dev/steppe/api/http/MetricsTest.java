package dev.steppe.api.http;

import static dev.steppe.api.testing.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Report;
import dev.steppe.wire.cluster.MetricsBuilder;
import dev.steppe.wire.cluster.MetricsSummary;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private final TestJob app = new TestJob();

  @Test
  void aServiceShowsWhatRunsAgainstWhatIsDesired() {
    app.run(app.file(TestJob.QUICK_UPDATES, "count = 12")).json();
    app.until(() -> value("nomad.nomad.job_summary.running") == 10);

    assertThat(value("nomad.nomad.job_summary.queued")).isEqualTo(2);
    assertThat(value("steppe.job.desired")).isEqualTo(12);
    assertThat(value("steppe.problems")).isEqualTo(1);
    assertThat(Api.get("/v1/metrics?format=prometheus&cluster=true").text())
        .contains("# TYPE nomad_nomad_job_summary_running gauge\n", "\nsteppe_commits_total ")
        .contains(
            "nomad_nomad_job_summary_running{host=\"127.0.0.1\",job=\"%s\",namespace=\"default\",task_group=\"app\"} 10.0\n"
                .formatted(app.id))
        .containsPattern("steppe_node_up\\{.*node_id=\"%s\".*} 1.0".formatted(app.node.id()));

    Api.delete(app.path).json();
    assertThat(value("steppe.job.desired")).isZero();
  }

  @Test
  void failedDeploymentsAreCounted() {
    app.run(app.file()).json();
    assertThat(value("steppe.job.deployments.failed.total")).isZero();

    Api.put("/v1/deployment/fail/" + app.read("/deployment").path("ID").asString(), Map.of())
        .json();
    app.deploy(app.release("r2"));

    assertThat(value("steppe.job.deployments.failed.total")).isEqualTo(1);
  }

  @Test
  void theLastSuccessOutlastsItsRunAndIgnoresFailures() {
    String success = "steppe.job.last_success.timestamp.seconds";
    app.run(
            app.file(
                "type = \"batch\"\nperiodic { crons = [\"0 0 29 2 *\"] }",
                "reschedule { attempts = 0 }"))
        .json();
    launch(Report.Status.FAILED);
    assertThat(value(success)).isZero();

    long before = Instant.now().getEpochSecond();
    launch(Report.Status.COMPLETE);

    assertThat(value(success)).isBetween(before - 60.0, Instant.now().getEpochSecond() + 60.0);
  }

  @Test
  void namesStayTextInPrometheussFormat() {
    var metrics = new MetricsBuilder();
    metrics.labelled(Map.of("job", "a\"} 1\n\\b")).counter("x.y", 2);

    assertThat(metrics.build(Instant.EPOCH).toPrometheus())
        .isEqualTo("# TYPE x_y counter\nx_y{job=\"a\\\"} 1\\n\\\\b\"} 2.0\n");
  }

  @Test
  void whatCannotBeServedIsRefused() {
    Api.get("/v1/metrics?format=xml").isRefused(400, "prometheus");
    Api.get("/v1/metrics?node_id=" + app.node.id()).isRefused(409, "Upgrade it");
  }

  /** Runs a child to that end, and purges it. */
  private void launch(Report.Status end) {
    String evaluation =
        Api.put(app.path + "/periodic/force", Map.of()).json().path("EvalID").asString();
    String child =
        "/v1/job/" + Api.get("/v1/evaluation/" + evaluation).json().path("JobID").asString();
    app.node.work().forEach(each -> app.node.report(each, end));
    eventually().until(() -> Api.get(child).json().path("Status").asString().equals("dead"));
    Api.delete(child + "?purge=true").json();
  }

  private double value(String name) {
    return Api.get("/v1/metrics?cluster=true").as(MetricsSummary.class).gauges().stream()
        .filter(gauge -> gauge.name().equals(name) && app.id.equals(gauge.labels().get("job")))
        .findFirst()
        .orElseThrow()
        .value();
  }
}

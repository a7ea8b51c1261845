package dev.steppe.core.schedule;

import static dev.steppe.core.cluster.TaskState.Phase.DEAD;
import static dev.steppe.core.cluster.TaskState.Phase.PENDING;
import static dev.steppe.core.cluster.TaskState.Phase.RUNNING;
import static dev.steppe.core.simulation.JobSpec.service;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How the states of an allocation's tasks bear on its health. */
class HealthTest {

  private final Scenario cluster = Scenario.withNodes(1);

  @Test
  void aRestartBeginsTheHealthyTimeAgain() {
    cluster.submit(service("web"));
    cluster.advance(ofSeconds(8));

    report("app", RUNNING);
    cluster.advance(ofSeconds(9));
    assertThat(isHealthy()).isFalse();
    cluster.advance(ofSeconds(1));

    assertThat(isHealthy()).isTrue();
  }

  @Test
  void aPrestartTaskThatHasFinishedIsNoObstacle() {
    assertThat(isHealthyWith("prestart", false, DEAD)).isTrue();
  }

  @Test
  void aPoststopTaskThatHasNotStartedIsNoObstacle() {
    assertThat(isHealthyWith("poststop", false, PENDING)).isTrue();
  }

  @Test
  void aPoststartTaskMustHaveStarted() {
    assertThat(isHealthyWith("poststart", false, PENDING)).isFalse();
  }

  @Test
  void aSidecarMustKeepRunning() {
    assertThat(isHealthyWith("prestart", true, DEAD)).isFalse();
  }

  @Test
  void outsideADeploymentALateInstanceBecomesHealthyAfterAll() {
    cluster.running(service("web")).failHealthChecksOf("web:1");
    cluster.stop(cluster.live().getFirst());
    cluster.advance(ofMinutes(5));
    assertThat(cluster.live().getFirst().intent().health().verdict()).isEqualTo(Verdict.UNHEALTHY);

    cluster.mendAll();
    cluster.advance(ofSeconds(10));

    assertThat(isHealthy()).isTrue();
  }

  private boolean isHealthyWith(String hook, boolean sidecar, TaskState.Phase phase) {
    cluster.submit(
        service("web")
            .set("task \"hook\"", "driver", "raw_exec")
            .set("task \"hook\"/config", "command", "/bin/hook")
            .set("task \"hook\"/lifecycle", "hook", hook)
            .set("task \"hook\"/lifecycle", "sidecar", sidecar));
    report("hook", phase);
    cluster.advance(ofMinutes(1));
    return isHealthy();
  }

  private void report(String task, TaskState.Phase phase) {
    Allocation allocation = cluster.live().getFirst();
    Map<String, TaskState> tasks = new HashMap<>(allocation.report().tasks());
    Instant startedAt = phase == PENDING ? null : cluster.world().now();
    tasks.put(task, new TaskState(phase, false, 0, startedAt, null, null, List.of()));
    cluster
        .world()
        .report(allocation.withReport(Copy.with(allocation.report(), Report::tasks, tasks)));
  }

  private boolean isHealthy() {
    return cluster.live().getFirst().healthy();
  }
}

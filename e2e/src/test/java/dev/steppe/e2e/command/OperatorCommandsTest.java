package dev.steppe.e2e.command;

import static dev.steppe.e2e.harness.InProcessCli.*;
import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import dev.steppe.wire.allocation.AllocationView;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperatorCommandsTest {
  @TempDir Path folder;

  private final String job = "ops-" + UUID.randomUUID().toString().substring(0, 8);

  @AfterEach
  void purge() {
    steppe("job", "stop", "-purge", "-detach", job);
  }

  private String file(String text) {
    return save(folder, "job.nomad.hcl", text);
  }

  private String deployment() {
    return DevMode.shared().api().jobs().latestDeployment(job).get().id();
  }

  private List<AllocationView> running() {
    return DevMode.shared().allocations(job, "running");
  }

  @Test
  void aJobIsRestartedInPlaceOrByReplacementAndStatusFindsWhatItIsGiven() {
    steppe("job", "run", file(sleeper(job, "1", ""))).succeeds();
    List<String> before = running().stream().map(AllocationView::id).toList();
    assertThat(steppe("job", "restart", "-task=mian", job).exits(1)).contains("no task \"mian\"");

    assertThat(steppe("job", "restart", "-batch-size=50%", job).succeeds())
        .contains("2 allocations");
    assertThat(running())
        .extracting(each -> each.taskStates().get("main").restarts())
        .containsExactly(1, 1);

    assertThat(steppe("job", "restart", "-reschedule", "-batch-size=2", job).succeeds())
        .contains("restarts 1 at a time");
    assertThat(running())
        .extracting(AllocationView::id)
        .hasSize(2)
        .doesNotContainAnyElementsOf(before);

    assertThat(steppe("status", job).succeeds()).contains(job, "Allocations");
    assertThat(steppe("status", "-json", before.getFirst().substring(0, 8)).succeeds())
        .contains("\"TaskStates\"");
    assertThat(steppe("status", "no-such-thing").exits(1)).contains("Nothing has an ID");
  }

  @Test
  void aRestartIsPlannedAndCalledOffAndAStopIsNotItsEnd() {
    steppe("job", "run", file(sleeper(job, "1", ""))).succeeds();
    assertThat(steppe("job", "restart", "-plan", job).exits(1)).contains("at least 1 of 2");
    steppe("job", "restart", "-batch-wait=soon", "-plan", job).exits(255);
    steppe("job", "rebalance", "--plan", job + "x").exits(255);
    steppe("job", "rebalance", "-plan", job).exits(0);
    assertThat(steppe("job", "restart", "-cancel", job).succeeds()).contains("no restart");

    assertThat(restartInterruptedBy("job", "restart", "-cancel", job)).contains("cancelled");
    assertThat(restartInterruptedBy("job", "stop", "-detach", job)).contains("job was stopped");
  }

  private String restartInterruptedBy(String... command) {
    var restart =
        CompletableFuture.supplyAsync(() -> steppe("job", "restart", "-batch-wait=1h", job));
    eventually().until(() -> steppe("job", "status", job).out().contains("the pause after"));
    steppe(command).succeeds();
    return restart.join().exits(1);
  }

  @Test
  void aNodePlanTellsMovesFromWhatIsLeftWaiting() {
    steppe("job", "run", file(sleeper(job, "1", ""))).succeeds();
    String node = running().getFirst().nodeName();

    assertThat(steppe("node", "plan", "-format=markdown", node).out())
        .contains("**Job \"" + job, "stays up: at least 1 of 2", "migrate " + job);
    assertThat(steppe("node", "plan", "node-1", "node-2", "node-3").exits(2))
        .contains("leaves instances waiting", "at the deadline, stop " + job, "goes down");
    steppe("node", "plan", "-lose", "-force", node).exits(255);
    assertThat(steppe("node", "status", node).succeeds()).doesNotContain("ineligible");
  }

  @Test
  void aCanaryIsPausedPromotedAndReverted() {
    String canary = "update { canary = 1 }";
    steppe("job", "run", file(sleeper(job, "1", canary))).succeeds();
    steppe("job", "run", "-detach", file(sleeper(job, "2", canary))).succeeds();
    eventually()
        .untilAsserted(() ->
            assertThat(steppe("job", "allocs", job).succeeds())
                .containsPattern("\\(canary\\).* healthy"));

    steppe("deployment", "pause", deployment()).succeeds();
    assertThat(steppe("deployment", "status", deployment().substring(0, 8)).succeeds())
        .contains("paused");
    steppe("deployment", "resume", "-detach", deployment()).succeeds();
    assertThat(steppe("job", "promote", job).succeeds()).contains("2/2 healthy", "successful");
    assertThat(steppe("job", "history", "-p", job).succeeds())
        .contains("Env[RELEASE]: \"1\" => \"2\"");

    steppe("job", "revert", "-detach", job, "0").succeeds();
    // It worked, so it exits 0.
    steppe("deployment", "fail", deployment()).succeeds();
    assertThat(steppe("job", "deployments", job).succeeds()).contains("failed", "successful");
  }

  @Test
  void aRunThatIsRevertedFailsAndSaysWhy() {
    String policy = "update {\nauto_revert = true\nprogress_deadline = \"0s\"\n}";
    steppe("job", "run", file(sleeper(job, "1", policy))).succeeds();

    String output =
        steppe(
                "job",
                "run",
                file(sleeper(job, "1", policy).replace("/bin/sleep", "/no/such/program")))
            .exits(1);

    assertThat(output)
        .contains("failed", "could not start", "/no/such/program", "of version 2", "successful");
  }

  @Test
  void whatInspectPrintsRunsAsTheSameJob() {
    String source = "# Ours.\n" + sleeper(job, "1", "");
    steppe("job", "run", file(source)).succeeds();

    assertThat(steppe("job", "inspect", "-source", job).out()).isEqualTo(source);
    assertThat(steppe("job", "run", file(steppe("job", "inspect", "-hcl", job).out())).succeeds())
        .contains("no changes");
    assertThat(steppe("job", "run", "-json", file(steppe("job", "inspect", job).out())).succeeds())
        .contains("no changes");
  }

  @Test
  void aJobIsRedeployedStoppedAndStarted() {
    steppe("job", "run", file(sleeper(job, "1", ""))).succeeds();
    List<String> before = running().stream().map(AllocationView::id).toList();

    steppe("job", "redeploy", job).succeeds();
    assertThat(steppe("alloc", "status", before.getFirst()).succeeds())
        .contains("the job was redeployed", "Replaced By");

    assertThat(steppe("job", "stop", job.substring(0, job.length() - 1)).exits(1))
        .contains("Nothing was stopped");
    steppe("job", "stop", job).succeeds();
    assertThat(running()).isEmpty();
    assertThat(steppe("job", "status").succeeds()).containsPattern(job + ".*dead \\(stopped\\)");

    assertThat(steppe("job", "start", job).succeeds()).contains("2/2 healthy");
  }

  @Test
  void aDrainIsFollowedToItsEnd() {
    steppe("job", "run", file(sleeper(job, "1", "migrate { min_healthy_time = \"100ms\" }")))
        .succeeds();
    String node = running().getFirst().nodeName();
    try {
      assertThat(
              steppe("node", "drain", "-enable", "-deadline", "1m", "-m", "kernel", node)
                  .succeeds())
          .contains("is drained");
      assertThat(running()).noneMatch(allocation -> allocation.nodeName().equals(node));
      assertThat(steppe("node", "status", node).succeeds()).contains("ineligible");
    } finally {
      steppe("node", "eligibility", "-enable", node).succeeds();
    }
  }

  // Observed 2.6
  @Test
  void aBatchJobWithNoRoomExitsWithTwoEveryTime() {
    String batch =
        file(
            sleeper(job, "1", "ephemeral_disk { size = 999999999 }")
                .replace("update { min_healthy_time = \"100ms\" }", "type = \"batch\""));

    assertThat(steppe("job", "run", batch).exits(2))
        .contains("2 instances waiting for room", "disk");
    assertThat(steppe("job", "run", batch).exits(2)).contains("no changes", "waiting for room");
    assertThat(steppe("job", "status", job).succeeds()).contains("Placement Failure");
    assertThat(steppe("eval", "list", "-job", job).succeeds()).contains("blocked");
  }
}

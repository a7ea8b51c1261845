package dev.steppe.cli.client.rollout;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.job.JobWriteResponse;
import java.util.Set;
import picocli.CommandLine.Option;

/** Whether to stay and watch what a write set off. */
public final class FollowFlags {
  @Option(names = "-detach", description = "Return at once, without following the rollout.")
  boolean detach;

  /** Reports on a write that may have made a job version, and returns the exit code. */
  public int afterWrite(SteppeClient api, Screen screen, String job, JobWriteResponse written) {
    if (written.noChanges()) {
      screen.line(
          Span.good("Job \"%s\": no changes.".formatted(job)),
          " It stays at version %d.".formatted(written.jobVersion()));
    } else {
      screen.line("Job \"%s\" is at version %d.".formatted(job, written.jobVersion()));
    }
    return follow(api, screen, written.evalId());
  }

  /**
   * Whether a deployment that something else began succeeds. With -detach, whether it still may.
   */
  public boolean succeeds(SteppeClient api, Screen screen, DeploymentView deployment) {
    return deployment.status().equals("successful")
        || (detach && Set.of("running", "paused").contains(deployment.status()))
        || new DeploymentMonitor(api, screen).follow(deployment.id());
  }

  public boolean detaches() {
    return detach;
  }

  /** Returns 0, or 1 if the deployment did not succeed, or 2 if instances are left waiting. */
  public int follow(SteppeClient api, Screen screen, String evaluationId) {
    if (evaluationId.isEmpty()) {
      return 0;
    }
    if (detach) {
      screen.line("Evaluation ID: ", evaluationId);
      return 0;
    }
    EvaluationView evaluation = api.evaluations().info(evaluationId).get();
    boolean unplaced = PlacementFailureText.print(screen, evaluation);
    if (!unplaced && !evaluation.blockedEval().isEmpty()) {
      screen.line("Jobs of lower priority are making room for it.");
    }
    if (!evaluation.deploymentId().isEmpty()) {
      return new DeploymentMonitor(api, screen).follow(evaluation.deploymentId()) ? 0 : 1;
    }
    for (AllocationView allocation : api.evaluations().allocations(evaluationId).get()) {
      screen.line(
          "Allocation %s (%s) is on node %s."
              .formatted(screen.id(allocation.id()), allocation.name(), allocation.nodeName()));
    }
    return unplaced ? 2 : 0;
  }
}

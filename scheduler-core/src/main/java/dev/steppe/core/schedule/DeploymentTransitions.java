package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Deployment.Status;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A deployment's changes of status, from its start to its end. */
final class DeploymentTransitions {

  static final String UNHEALTHY_ALLOCATIONS = "Failed due to unhealthy allocations";
  static final String PROGRESS_DEADLINE = "Failed due to progress deadline";

  private DeploymentTransitions() {}

  /** Starts to roll out the current version, which is new, in place of whatever was under way. */
  static void begin(WorkingState state) {
    JobVersion version = state.current();
    Job job = version.job();
    String why =
        job.stop() ? "Cancelled because job is stopped" : "Cancelled due to newer version of job";
    state.activeDeployment().ifPresent(old -> state.put(old.withStatus(Status.CANCELLED, why)));
    state.setHalted(false);

    List<TaskGroup> groups = job.stop() || job.isParent() ? List.of() : job.groups();
    state.promoted().keySet().retainAll(groups.stream().map(TaskGroup::name).toList());
    Map<String, Deployment.Group> gated = new TreeMap<>();
    for (TaskGroup group : groups) {
      var strategy = new RolloutStrategy(state, new AllocationChanges(state), group.name());
      int canaries = strategy.canariesForNewDeployment();
      if (canaries == 0) {
        state.promote(group.name(), version.number(), group.count());
      }
      strategy
          .policy()
          .ifPresent(update -> gated.put(group.name(), partFor(group, update, canaries)));
    }
    if (!gated.isEmpty()) {
      state.put(
          running(
              new Deployment(
                  state.newId(),
                  state.key(),
                  version.number(),
                  state.now(),
                  Status.RUNNING,
                  "",
                  gated,
                  null,
                  List.of())));
    }
  }

  static void pause(WorkingState state, Deployment deployment) {
    state.put(deployment.withStatus(Status.PAUSED, "Deployment is paused"));
  }

  static void resume(WorkingState state, Deployment deployment) {
    state.put(running(deployment));
  }

  static void succeed(WorkingState state, Deployment deployment) {
    state.put(deployment.withStatus(Status.SUCCESSFUL, "Deployment completed successfully"));
    state.markStable(state.version(deployment.version()), true);
  }

  static void failByHand(WorkingState state, Deployment deployment) {
    fail(state, deployment, "Deployment marked as failed", deployment.groups().keySet());
  }

  /** Ends a deployment as failed, and reverts the job if one of the groups at fault asks for it. */
  static void fail(WorkingState state, Deployment active, String why, Collection<String> atFault) {
    Deployment deployment =
        DeploymentWatcher.counted(state, active).withCauses(Diagnoses.ofDeployment(state, atFault));
    state.setHalted(true);
    boolean revert =
        deployment.groups().entrySet().stream()
            .anyMatch(group -> atFault.contains(group.getKey()) && group.getValue().autoRevert());
    JobVersion stable = state.lastStableBefore(deployment.version()).orElse(null);
    if (!revert) {
      state.put(deployment.withStatus(Status.FAILED, why));
    } else if (stable == null) {
      state.put(
          deployment.withStatus(Status.FAILED, why + " - no stable job version to auto revert to"));
    } else if (JobEquivalence.same(stable.job(), state.current().job())) {
      String ending =
          " - not rolling back to stable job version %d as current job has same specification"
              .formatted(stable.number());
      state.put(deployment.withStatus(Status.FAILED, why + ending));
    } else {
      String ending = " - rolling back to job version " + stable.number();
      state.put(deployment.withStatus(Status.FAILED, why + ending).withRevertedTo(stable.number()));
      Versions.repeat(state, Origin.Kind.AUTO_REVERT, stable);
    }
  }

  static Deployment running(Deployment deployment) {
    String description = "Deployment is running";
    if (deployment.awaitsPromotion()) {
      description +=
          Promotion.isAutomatic(deployment)
              ? " pending automatic promotion"
              : " but requires manual promotion";
    }
    return deployment.withStatus(Status.RUNNING, description);
  }

  private static Deployment.Group partFor(TaskGroup group, Update update, int canaries) {
    return new Deployment.Group(
        update.autoRevert(),
        update.autoPromote(),
        update.progressDeadline(),
        canaries,
        null,
        null,
        new Deployment.Counts(group.count(), 0, 0, 0, List.of()));
  }
}

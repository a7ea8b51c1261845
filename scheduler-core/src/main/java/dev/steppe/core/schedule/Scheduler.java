package dev.steppe.core.schedule;

import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import org.jspecify.annotations.Nullable;

/** Decides what happens to a job. Running, planning and simulating all call this one function. */
public final class Scheduler {

  /** A chain such as failure, revert, repair and success takes four passes. */
  private static final int MAX_PASSES = 16;

  private Scheduler() {}

  /**
   * Applies a command, and then does all that can be done at this moment: deciding again on the
   * outcome changes nothing.
   *
   * @param before null if the job does not exist
   * @param fleet the nodes, with the claims of all jobs, this one's included
   * @throws RefusedException if the job's state does not allow the command
   */
  public static Outcome decide(
      @Nullable JobState before, Command command, Fleet fleet, DecisionContext context) {
    WorkingState state;
    if (before != null) {
      state = WorkingState.of(before, fleet, context);
      if (!(command instanceof Command.Evaluate(boolean force) && !force)) {
        // A command is judged by how things stand now, not by what was last concluded.
        observe(state);
        new Commands(state).apply(command);
      }
    } else if (command instanceof Command.Submit submit) {
      state = WorkingState.ofNewJob(Versions.first(submit.job(), context.now()), fleet, context);
      DeploymentTransitions.begin(state);
    } else {
      throw new RefusedException(RefusedException.Kind.NOT_FOUND, "job not found");
    }
    return settle(state, command instanceof Command.Evaluate);
  }

  /** One step can enable another: a stop makes room, a promotion frees a rollout. */
  private static Outcome settle(WorkingState state, boolean evaluation) {
    for (int pass = 1; ; pass++) {
      long editsBefore = state.beginPass();
      AllocationChanges changes = new AllocationChanges(state);
      observe(state);
      DeploymentWatcher.judge(state);
      new Reconciler(state, changes).reconcile();
      new Succession(state).settle();
      DeploymentWatcher.recount(state);
      boolean settled = state.edits() == editsBefore;
      if (settled || pass == MAX_PASSES) {
        if (!settled) {
          state.wakeAt(state.now());
        }
        return state.outcome(Preemptor.makeRoom(state, changes), changes.waits(), evaluation);
      }
    }
  }

  private static void observe(WorkingState state) {
    new FailureDetector(state).detect();
    new HealthEvaluator(state).judgeAll();
  }
}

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
   * @param state null if the job does not exist
   * @param fleet the nodes, with the claims of all jobs, this one's included
   * @throws RefusedException if the job's state does not allow the command
   */
  public static Outcome decide(
      @Nullable JobState state, Command command, Fleet fleet, DecisionContext context) {
    WorkingState draft;
    if (state != null) {
      draft = WorkingState.of(state, fleet, context);
      if (!(command instanceof Command.Evaluate(boolean force) && !force)) {
        // A command is judged by how things stand now, not by what was last concluded.
        observe(draft);
        new Commands(draft).apply(command);
      }
    } else if (command instanceof Command.Submit submit) {
      draft = WorkingState.ofNewJob(Versions.first(submit.job(), context.now()), fleet, context);
      DeploymentTransitions.begin(draft);
    } else {
      throw new RefusedException(RefusedException.Kind.NOT_FOUND, "job not found");
    }
    return settle(draft);
  }

  /** One step can enable another: a stop makes room, a promotion frees a rollout. */
  private static Outcome settle(WorkingState draft) {
    for (int pass = 1; ; pass++) {
      long editsBefore = draft.beginPass();
      Moves moves = new Moves(draft);
      observe(draft);
      DeploymentWatch.judge(draft);
      new Reconciler(draft, moves).reconcile();
      DeploymentWatch.recount(draft);
      boolean settled = draft.edits() == editsBefore;
      if (settled || pass == MAX_PASSES) {
        if (!settled) {
          draft.wakeAt(draft.now());
        }
        return draft.outcome(moves.unplaced());
      }
    }
  }

  private static void observe(WorkingState draft) {
    new FailureDetector(draft).take();
    new HealthJudge(draft).judgeAll();
  }
}

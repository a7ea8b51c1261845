package dev.steppe.core.simulation;

import java.time.Duration;

/**
 * One event in a simulated history. A step picks what it acts on by number, among what exists when
 * it runs, so that any selection from a history is a history too.
 */
public sealed interface Step {

  record Submit(Blueprint job) implements Step {}

  record Scale(String job, int count) implements Step {}

  record Order(String job, Verb verb) implements Step {
    public enum Verb {
      PROMOTE,
      PAUSE,
      RESUME,
      FAIL,
      STOP,
      REDEPLOY,
      RESUBMIT,
      FORCE_RESCHEDULE,
      RESTART,
      RESTART_BY_REPLACEMENT,
      REBALANCE,
      CANCEL_TURNS
    }
  }

  /** Changes what the job's templates read. */
  record Configure(String job, String value) implements Step {}

  record Revert(String job, int version) implements Step {}

  record Befall(int allocation, Fate fate) implements Step {
    public enum Fate {
      CRASH,
      CRASH_WITH_SIBLINGS,
      FINISH,
      FAIL_CHECKS,
      STOP_BY_HAND
    }
  }

  record OnNode(int node, Change change) implements Step {
    public enum Change {
      LOSE,
      REGAIN,
      DRAIN,
      DRAIN_AT_ONCE,
      MAKE_INELIGIBLE,
      MAKE_ELIGIBLE,
      /** Its CSI plugin stops answering, or answers again. */
      FLIP_PLUGIN
    }
  }

  record AddNode(String datacenter, int memoryMb) implements Step {}

  record Pass(Duration time, Manner manner) implements Step {
    public enum Manner {
      STEADILY,
      IN_A_JUMP,
      WITH_SERVERS_DOWN
    }
  }

  /** Nodes take up to this long to start and stop tasks. */
  record SlowNodes(Duration longest) implements Step {}

  record SetPreemption(boolean on) implements Step {}

  record CollectGarbage() implements Step {}
}

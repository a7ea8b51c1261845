package dev.steppe.core.simulation;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.schedule.Action;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A broken invariant. */
public final class Violation extends AssertionError {

  /** What must hold. A history is shrunk only for as long as it breaks the same one. */
  public enum Rule {
    NO_NODE_IS_OVERCOMMITTED,
    NO_DEVICE_IS_GIVEN_TWICE,
    A_TASK_HAS_ITS_DEVICES,
    EVERY_EVICTION_IS_OWED,
    NO_SLOT_IS_FILLED_TWICE,
    NO_SLOT_RUNS_TWICE,
    NO_SINGLE_WRITER_VOLUME_HAS_TWO_HOLDERS,
    A_TASK_HAS_ITS_VOLUMES,
    A_STICKY_SLOT_KEEPS_ITS_NODE,
    NO_SLOT_IS_FORGOTTEN,
    NO_CANARY_WITHOUT_A_CHANGED_SPEC,
    NO_UNPROMOTED_VERSION_OUTSIDE_CANARIES,
    LIKE_REPLACES_LIKE,
    THE_BUDGET_HOLDS,
    A_SURGE_KEEPS_THE_COUNT,
    ONLY_A_NEW_VERSION_DEPLOYS,
    COUNTS_ARE_TRUE,
    EVERY_DEPLOYMENT_HAS_A_DEADLINE,
    NOTHING_IS_LEFT_UNDONE,
    THE_CLUSTER_CONVERGES,
    NOTHING_THROWS
  }

  private final Rule rule;

  Violation(Rule rule, String detail, @Nullable Throwable cause) {
    super(rule + ": " + detail, cause);
    this.rule = rule;
  }

  public Rule rule() {
    return rule;
  }

  private static String describe(Object subject) {
    return switch (subject) {
      case Action action ->
          "%s of %s, as %s"
              .formatted(
                  action.getClass().getSimpleName(),
                  describe(action.allocation()),
                  action.reason().describe());
      case Allocation allocation ->
          "%s (%s, version %d, %s, %s, %s)"
              .formatted(
                  allocation.name(),
                  allocation.intent().role(),
                  allocation.intent().version(),
                  allocation.intent().desired(),
                  allocation.report().status(),
                  allocation.intent().health().verdict());
      case List<?> items -> items.stream().map(Violation::describe).toList().toString();
      default -> subject.toString();
    };
  }

  static void unless(boolean holds, Rule rule, Object subject) {
    if (!holds) {
      throw new Violation(rule, describe(subject), null);
    }
  }
}

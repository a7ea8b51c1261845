package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.job.Change;
import dev.steppe.core.job.Effect;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What going from one version to another means for a group's allocations. The count is no part of
 * it, as no allocation is the worse for a change in the number of its siblings.
 *
 * @param redeploy the later version replaces every allocation, changed or not
 */
record Revision(List<Change> changes, boolean redeploy) {

  static final Revision NONE = new Revision(List.of(), false);

  boolean isEmpty() {
    return changes.isEmpty() && !redeploy;
  }

  boolean has(Effect effect) {
    return changes.stream().anyMatch(change -> change.effect() == effect);
  }

  /** Whether a running allocation can take it with no risk to its health, if its node fits. */
  boolean isHarmless() {
    return !redeploy && !has(Effect.REPLACE) && !has(Effect.HEALTH_GATED);
  }

  /** Why an allocation cannot take the revision in place, if it cannot. */
  Optional<Reason> forcesReplacement(Allocation allocation, Predicate<Allocation> stillFits) {
    if (has(Effect.REPLACE)) {
      return Optional.of(Reason.of(Reason.Kind.SPEC_CHANGED, paths(Effect.REPLACE::equals)));
    }
    if (has(Effect.IN_PLACE_IF_FITS) && !stillFits.test(allocation)) {
      return Optional.of(unfit(allocation));
    }
    return redeploy ? Optional.of(Reason.of(Reason.Kind.REDEPLOYED)) : Optional.empty();
  }

  Reason unfit(Allocation allocation) {
    return new Reason(
        Reason.Kind.NODE_UNFIT, paths(Effect.IN_PLACE_IF_FITS::equals), allocation.node());
  }

  /** The cause to give when all changes matter, not only those that force a replacement. */
  Reason reason() {
    if (has(Effect.REPLACE)) {
      return Reason.of(Reason.Kind.SPEC_CHANGED, paths(Effect.REPLACE::equals));
    }
    boolean felt = changes.stream().anyMatch(change -> change.effect() != Effect.STORED);
    return Reason.of(Reason.Kind.SPEC_CHANGED, paths(effect -> !felt || effect != Effect.STORED));
  }

  /** Whether an allocation that takes it has nothing to apply. */
  boolean onlyRelabels() {
    return changes.stream().allMatch(change -> change.effect() == Effect.STORED);
  }

  private List<String> paths(Predicate<Effect> wanted) {
    return changes.stream()
        .filter(change -> wanted.test(change.effect()))
        .map(Change::path)
        .distinct()
        .toList();
  }
}

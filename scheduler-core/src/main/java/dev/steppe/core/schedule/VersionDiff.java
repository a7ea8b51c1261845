package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.core.cluster.Reason;
import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.feature.JobFeatures;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.Job;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What going from one version to another means for a group's allocations. The count is no part of
 * it, as no allocation is the worse for a change in the number of its siblings.
 */
final class VersionDiff {

  private final List<Change> changes;
  private final boolean redeploy;
  private final Set<String> newFeatures;
  private final Set<Effect> effects = EnumSet.noneOf(Effect.class);
  private final Reason reason;

  /**
   * {@code origin} is the later version's. A redeploy replaces every allocation, changed or not.
   */
  private VersionDiff(List<Change> changes, Origin.Kind origin, Set<String> newFeatures) {
    this.newFeatures = newFeatures;
    this.changes = changes;
    this.redeploy = origin == Origin.Kind.REDEPLOY;
    changes.forEach(change -> effects.add(change.effect()));
    Predicate<Effect> matters =
        has(Effect.REPLACE)
            ? Effect.REPLACE::equals
            : effect -> effect != Effect.STORED || onlyRelabels();
    // The fields that a rollback undoes would be taken for the cause of the failure.
    this.reason =
        origin == Origin.Kind.AUTO_REVERT
            ? Reason.of(Reason.Kind.ROLLED_BACK)
            : Reason.of(Reason.Kind.SPEC_CHANGED, paths(matters));
  }

  static VersionDiff between(String group, JobVersion from, JobVersion to) {
    if (from.number() == to.number()) {
      return new VersionDiff(List.of(), Origin.Kind.SUBMIT, Set.of());
    }
    Job before = Versions.withCount(from.job(), group, to.job().group(group).orElseThrow().count());
    Set<String> newFeatures = JobFeatures.neededBy(to.expanded());
    if (!newFeatures.isEmpty()) {
      newFeatures.removeAll(JobFeatures.neededBy(from.expanded()));
    }
    return new VersionDiff(
        JobDiff.forGroup(before, to.job(), group), to.origin().kind(), newFeatures);
  }

  boolean isEmpty() {
    return changes.isEmpty() && !redeploy;
  }

  boolean has(Effect effect) {
    // Whichever group asks more of an agent, each node of the job must be able to read it.
    return effects.contains(effect)
        || (effect == Effect.IN_PLACE_IF_FITS && !newFeatures.isEmpty());
  }

  /** Whether a running allocation can take it with no risk to its health, if its node fits. */
  boolean isHarmless() {
    return !redeploy && !has(Effect.REPLACE) && !has(Effect.HEALTH_GATED);
  }

  /** Whether an allocation that takes it has nothing to apply. */
  boolean onlyRelabels() {
    return effects.stream().allMatch(Effect.STORED::equals);
  }

  /** Why an allocation cannot take these changes in place, if it cannot. */
  Optional<Reason> forcesReplacement(Allocation allocation, Predicate<Allocation> stillFits) {
    if (has(Effect.REPLACE)) {
      return Optional.of(reason);
    }
    if (has(Effect.IN_PLACE_IF_FITS) && !stillFits.test(allocation)) {
      return Optional.of(unfit(allocation));
    }
    return redeploy ? Optional.of(Reason.of(Reason.Kind.REDEPLOYED)) : Optional.empty();
  }

  /** Names the fields that force a replacement or, if none does, those that an allocation feels. */
  Reason reason() {
    return reason;
  }

  Reason unfit(Allocation allocation) {
    List<String> fields = new ArrayList<>(paths(Effect.IN_PLACE_IF_FITS::equals));
    fields.addAll(newFeatures);
    return new Reason(Reason.Kind.NODE_UNFIT, fields, allocation.node());
  }

  private List<String> paths(Predicate<Effect> wanted) {
    return changes.stream()
        .filter(change -> wanted.test(change.effect()))
        .map(Change::path)
        .distinct()
        .toList();
  }
}

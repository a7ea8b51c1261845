package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings a group's regular allocations to the current version, which is promoted. Whatever can cost
 * an instance its health is done {@code max_parallel} at a time.
 */
final class Rollout {

  /** An outdated holder; it is replaced if there is a reason to, and else updated in place. */
  private record Step(Allocation holder, Revision revision, @Nullable Reason replace) {}

  /** Those whose loss is felt least go first, then those that would have to move anyway. */
  private enum Turn {
    DOWN,
    UNPROVEN,
    DRAINING,
    SERVING
  }

  private final WorkingState draft;
  private final Moves moves;
  private final HealthJudge judge;
  private final String group;
  private final TaskGroup spec;
  private final long version;

  Rollout(WorkingState draft, Moves moves, String group) {
    this.draft = draft;
    this.moves = moves;
    this.judge = new HealthJudge(draft);
    this.group = group;
    this.spec = draft.current().job().group(group).orElseThrow();
    this.version = draft.current().number();
  }

  /** The least time between two batches. */
  static Duration stagger(WorkingState draft, TaskGroup group) {
    Update update = group.update();
    return update != null && draft.type() == JobType.SYSTEM ? update.stagger() : Duration.ZERO;
  }

  void advance() {
    Update gate = DeploymentTransitions.gate(draft.current().job(), spec).orElse(null);
    List<Step> paced = new ArrayList<>();
    for (Allocation holder : draft.holders(group, Role.REGULAR)) {
      Step step = holder.intent().version() == version ? null : stepFor(holder);
      if (step == null) {
        continue;
      }
      if (gate != null && !costsNothing(step)) {
        paced.add(step);
      } else if (!take(step)) {
        moves.queue(holder);
      }
    }
    if (gate != null && !paced.isEmpty()) {
      takeBatch(paced, gate.maxParallel());
    }
  }

  /** Null if the holder has to be left as it is for now. */
  private @Nullable Step stepFor(Allocation holder) {
    Revision revision = draft.revision(group, holder.intent().version(), version);
    Reason replace =
        revision.forcesReplacement(holder, each -> moves.stillFits(each, version)).orElse(null);
    if (Slots.isAtWork(holder) && replace == null) {
      return new Step(holder, revision, null);
    }
    if (Slots.isOutOfReach(draft, holder) || mustNotRunAgainYet(holder, revision)) {
      return null;
    }
    Vacancy vacancy = holder.intent().vacancy();
    if (replace == null) {
      replace = vacancy != null && revision.isHarmless() ? vacancy.reason() : revision.reason();
    }
    return new Step(holder, revision, replace);
  }

  private boolean mustNotRunAgainYet(Allocation holder, Revision revision) {
    Vacancy vacancy = holder.intent().vacancy();
    if (vacancy != null && vacancy.reason().kind() == Reason.Kind.NODE_LOST) {
      return vacancy.refillAt() != null && !draft.reached(vacancy.refillAt());
    }
    // Work that has ended runs again only if it is now other work.
    return draft.type().runsToCompletion()
        && holder.report().status().ended()
        && revision.isEmpty();
  }

  /**
   * Harmless edits need no turn, and nor do repairs, or a revert would wait for the very instances
   * that it is to mend. An instance that fails during the rollout is no repair: until its turn
   * comes it is replaced by its own version, as the new one may be the worse of the two.
   */
  private boolean costsNothing(Step step) {
    Intent intent = step.holder().intent();
    Vacancy vacancy = intent.vacancy();
    if (vacancy != null) {
      return step.revision().isHarmless() || !vacancy.since().isAfter(rollingSince());
    }
    if (step.replace() == null && step.revision().isHarmless()) {
      return true;
    }
    Origin.Kind origin = draft.current().origin().kind();
    boolean revert = origin == Origin.Kind.AUTO_REVERT || origin == Origin.Kind.REVERT;
    return (revert || intent.health().verdict() == Verdict.UNHEALTHY) && !judge.isUp(step.holder());
  }

  private Instant rollingSince() {
    return draft
        .deployment()
        .map(deployment -> deployment.groups().get(group))
        .map(Deployment.Group::promotedAt)
        .orElse(draft.current().submittedAt());
  }

  private void takeBatch(List<Step> paced, int maxParallel) {
    List<Allocation> updated =
        draft.holders(group, Role.REGULAR).stream()
            .filter(each -> each.intent().version() == version && !Slots.isOutOfReach(draft, each))
            .toList();
    // A verdict may be older than the rollout, so it counts only if the instance is still up.
    long budget =
        maxParallel - updated.stream().filter(each -> !each.healthy() || !judge.isUp(each)).count();
    if (budget <= 0 || !staggerHasPassed(updated)) {
      return;
    }
    List<Step> steps =
        paced.stream()
            .collect(Collectors.groupingBy(this::turn, TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .flatMap(List::stream)
            .toList();
    List<Allocation> blocked = new ArrayList<>();
    Set<List<Object>> tried = new HashSet<>();
    for (int i = 0; i < steps.size() && budget > 0; i++) {
      Allocation holder = steps.get(i).holder();
      // What did not fit in place of one holder will not fit in place of its twin on that node.
      List<Object> site =
          List.of(holder.node(), holder.intent().version(), holder.holdsResources());
      if (!tried.contains(site) && take(steps.get(i))) {
        budget--;
      } else {
        tried.add(site);
        blocked.add(holder);
      }
    }
    blocked.stream().limit(budget).forEach(moves::queue);
  }

  private Turn turn(Step step) {
    Allocation holder = step.holder();
    if (!judge.isUp(holder)) {
      return Turn.DOWN;
    }
    if (!holder.healthy()) {
      return Turn.UNPROVEN;
    }
    return draft.node(holder.node()).map(Node::drain).isPresent() ? Turn.DRAINING : Turn.SERVING;
  }

  private boolean staggerHasPassed(List<Allocation> updated) {
    Duration stagger = stagger(draft, spec);
    return stagger.isZero()
        || updated.stream()
            .flatMap(each -> each.intent().history().stream())
            .filter(event -> event.version() == version && isPartOfRollout(event.reason()))
            .map(event -> event.at().plus(stagger))
            .max(Comparator.naturalOrder())
            .map(draft::reached)
            .orElse(true);
  }

  private static boolean isPartOfRollout(Reason reason) {
    return reason.kind() == Reason.Kind.SPEC_CHANGED || reason.kind() == Reason.Kind.REDEPLOYED;
  }

  /** False if the holder's replacement found no room. */
  private boolean take(Step step) {
    if (step.replace() != null) {
      return moves.replace(step.holder(), version, step.replace());
    }
    moves.updateInPlace(step.holder(), version, step.revision());
    return true;
  }
}

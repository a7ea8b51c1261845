package dev.steppe.core.schedule;

import static java.util.Collections.nCopies;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion.Origin;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.RemainingWork.Kind;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How one group gets to the current version: its canaries, what each instance needs, whose turn it
 * is, and what is left. It changes no allocation. The reconciler acts on its answers, and a plan
 * counts them.
 */
public final class RolloutStrategy {

  /** An outdated holder; it is replaced if there is a reason to, and else updated in place. */
  record InstanceUpdate(Allocation holder, Revision revision, @Nullable Reason replace) {}

  /** Those whose loss is felt least go first, then those that would have to move anyway. */
  private enum Priority {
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

  RolloutStrategy(WorkingState draft, Moves moves, String group) {
    this.draft = draft;
    this.moves = moves;
    this.judge = new HealthJudge(draft);
    this.group = group;
    this.spec = draft.current().job().group(group).orElseThrow();
    this.version = draft.current().number();
  }

  /** What a group would still do, given room, health and promotion. */
  public static List<RemainingWork> remainingWork(
      JobState job, String group, Fleet fleet, DecisionContext context) {
    WorkingState draft = WorkingState.of(job, fleet, context);
    return draft.promoted().containsKey(group)
        ? new RolloutStrategy(draft, new Moves(draft), group).remainingWork()
        : List.of();
  }

  /** The policy that paces the rollout, or empty if all changes at once. */
  Optional<Update> policy() {
    return Optional.ofNullable(spec.update())
        .filter(update -> update.maxParallel() > 0 && !draft.type().runsToCompletion());
  }

  /** The least time between two batches. */
  static Duration stagger(WorkingState draft, TaskGroup group) {
    Update update = group.update();
    return update != null && draft.type() == JobType.SYSTEM ? update.stagger() : Duration.ZERO;
  }

  /**
   * Canaries try out a version that would replace the promoted one's instances. This is decided
   * once, from the two specifications, and not from which allocations are alive.
   */
  int canariesForNewDeployment() {
    int canaries = policy().map(Update::canary).orElse(0);
    Promoted promoted = draft.promoted().get(group);
    if (canaries == 0
        || promoted == null
        || promoted.count() == 0
        || spec.count() == 0
        || draft.type() != JobType.SERVICE
        || draft.current().origin().kind() == Origin.Kind.AUTO_REVERT) {
      return 0;
    }
    Revision revision = draft.revision(group, promoted.version(), version);
    boolean replaces =
        revision.has(Effect.REPLACE)
            || (revision.has(Effect.IN_PLACE_IF_FITS)
                && draft
                    .allocations(each -> each.holdsSlot() && each.group().equals(group))
                    .stream()
                    .anyMatch(holder -> !moves.stillFits(holder, version)));
    return replaces ? canaries : 0;
  }

  /** The canaries that the group should have now. */
  int desiredCanaries() {
    return draft
        .activeDeployment()
        .map(deployment -> deployment.groups().get(group))
        .filter(Deployment.Group::awaitsPromotion)
        .map(Deployment.Group::desiredCanaries)
        .orElse(0);
  }

  /** Whether regular instances may go to the current version now. */
  boolean isRolling() {
    return promoted().version() == version && !draft.halted() && !draft.paused();
  }

  /** The slots below {@code count} that have no holder. */
  List<Integer> emptySlots(Role role, int count) {
    Set<Integer> held = draft.holders(group, role).stream().map(Allocation::slot).collect(toSet());
    return IntStream.range(0, count).boxed().filter(slot -> !held.contains(slot)).toList();
  }

  /** The nodes that qualify for that version of a system job's group, and have no holder. */
  List<Node> uncoveredNodes(long wanted) {
    Set<UUID> covered = regulars().stream().map(Allocation::node).collect(toSet());
    return moves.feasibleNodes(group, wanted).stream()
        .filter(node -> !covered.contains(node.id()))
        .toList();
  }

  /** What would bring a holder to the current version; empty if it is there. */
  Optional<InstanceUpdate> updateFor(Allocation holder) {
    if (holder.intent().version() == version) {
      return Optional.empty();
    }
    Revision revision = draft.revision(group, holder.intent().version(), version);
    Reason replace =
        revision.forcesReplacement(holder, each -> moves.stillFits(each, version)).orElse(null);
    if (replace == null && !Slots.isAtWork(holder) && mayBeReplacedNow(holder, revision)) {
      Vacancy vacancy = holder.intent().vacancy();
      replace = vacancy != null && revision.isHarmless() ? vacancy.reason() : revision.reason();
    }
    return Optional.of(new InstanceUpdate(holder, revision, replace));
  }

  /** False if its holder has to be left as it is for now. */
  boolean isPossibleNow(InstanceUpdate step) {
    return step.replace() == null
        ? Slots.isAtWork(step.holder())
        : mayBeReplacedNow(step.holder(), step.revision());
  }

  boolean needsTurn(InstanceUpdate step) {
    return policy().isPresent() && !costsNothing(step);
  }

  /** How many updates that need a turn may start now. */
  long freeTurns() {
    List<Allocation> updated =
        regulars().stream()
            .filter(each -> each.intent().version() == version && !Slots.isOutOfReach(draft, each))
            .toList();
    // A verdict may be older than the rollout, so it counts only if the instance is still up.
    long unavailable =
        updated.stream().filter(each -> !each.healthy() || !judge.isUp(each)).count();
    long free = policy().orElseThrow().maxParallel() - unavailable;
    return free > 0 && staggerHasPassed(updated) ? free : 0;
  }

  List<InstanceUpdate> inTurnOrder(List<InstanceUpdate> steps) {
    return steps.stream().sorted(Comparator.comparing(step -> priority(step.holder()))).toList();
  }

  /** The policy of the newest version applies, so that an edit can hurry a drain along. */
  int maxParallelMigrations() {
    return spec.migrate() == null ? 1 : spec.migrate().maxParallel();
  }

  private List<RemainingWork> remainingWork() {
    // After a failed rollout a group keeps the count of the version that it runs.
    int count = draft.halted() ? promoted().count() : spec.count();
    int canaries = desiredCanaries();
    List<RemainingWork> work = new ArrayList<>();
    for (Allocation holder : regulars()) {
      remainingFor(holder, canaries, count)
          .ifPresent(kind -> work.add(new RemainingWork(kind, holder.id())));
    }
    long liveCanaries = draft.holders(group, Role.CANARY).stream().filter(Allocation::live).count();
    long newcomers =
        draft.type().runsOnEveryNode() && spec.count() > 0
            ? uncoveredNodes(version).size()
            : emptySlots(Role.REGULAR, count).stream().filter(slot -> slot >= canaries).count();
    work.addAll(
        nCopies((int) Math.max(0, canaries - liveCanaries), new RemainingWork(Kind.CANARY, null)));
    work.addAll(nCopies((int) newcomers, new RemainingWork(Kind.PLACE, null)));
    return work;
  }

  private Optional<Kind> remainingFor(Allocation holder, int canaries, int count) {
    if (holder.slot() >= count) {
      return Optional.of(Kind.STOP).filter(_ -> holder.live());
    }
    if (holder.slot() < canaries) {
      return Optional.of(Kind.RETIRE);
    }
    Optional<InstanceUpdate> step = draft.halted() ? Optional.empty() : updateFor(holder);
    if (step.map(InstanceUpdate::replace).isPresent()) {
      return Optional.of(holder.live() ? Kind.REPLACE : Kind.PLACE);
    }
    if (holder.live()) {
      return step.filter(each -> !each.revision().onlyRelabels()).map(_ -> Kind.UPDATE_IN_PLACE);
    }
    return Optional.ofNullable(holder.intent().vacancy())
        .map(Vacancy::refillAt)
        .map(_ -> Kind.PLACE);
  }

  private boolean mayBeReplacedNow(Allocation holder, Revision revision) {
    return !Slots.isOutOfReach(draft, holder) && !mustNotRunAgainYet(holder, revision);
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
  private boolean costsNothing(InstanceUpdate step) {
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

  private Priority priority(Allocation holder) {
    if (!judge.isUp(holder)) {
      return Priority.DOWN;
    }
    if (!holder.healthy()) {
      return Priority.UNPROVEN;
    }
    return draft.node(holder.node()).map(Node::drain).isPresent()
        ? Priority.DRAINING
        : Priority.SERVING;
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

  private Promoted promoted() {
    return requireNonNull(draft.promoted().get(group));
  }

  private List<Allocation> regulars() {
    return draft.holders(group, Role.REGULAR);
  }
}

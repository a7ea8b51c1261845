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
import dev.steppe.core.schedule.Disruption.Cause;
import dev.steppe.core.schedule.Disruption.Means;
import dev.steppe.core.schedule.RemainingWork.Kind;
import dev.steppe.jobspec.job.Effect;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.Resources;
import dev.steppe.jobspec.job.SteppeMeta;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one group gets to the current version: its canaries, what each instance needs, at what pace,
 * and what is left. It changes no allocation. The reconciler acts on its answers, and a plan counts
 * them.
 */
public final class RolloutStrategy {

  /** An outdated holder; it is replaced if there is a reason to, and else updated in place. */
  record InstanceUpdate(Allocation holder, VersionDiff diff, @Nullable Reason replace) {
    /** Whether a running instance takes it in its stride. */
    boolean isFree() {
      return replace == null && diff.isHarmless();
    }
  }

  /** As a limit, all at once. */
  static final int UNLIMITED = Integer.MAX_VALUE;

  private final WorkingState state;
  private final AllocationChanges changes;
  private final HealthEvaluator evaluator;
  private final String group;
  private final TaskGroup spec;
  private final long version;

  RolloutStrategy(WorkingState state, AllocationChanges changes, String group) {
    this.state = state;
    this.changes = changes;
    this.evaluator = new HealthEvaluator(state);
    this.group = group;
    this.spec = state.current().job().group(group).orElseThrow();
    this.version = state.current().number();
  }

  /** What a group would still do, given room, health and promotion. */
  public static List<RemainingWork> remainingWork(
      JobState job, String group, Fleet fleet, DecisionContext context) {
    WorkingState state = WorkingState.of(job, fleet, context);
    return state.promoted().containsKey(group)
        ? new RolloutStrategy(state, new AllocationChanges(state), group).remainingWork()
        : List.of();
  }

  /** The policy that paces the rollout, or empty if all changes at once. */
  Optional<Update> policy() {
    return Optional.ofNullable(spec.update())
        .filter(update -> update.maxParallel() > 0 && !state.type().runsToCompletion());
  }

  /** The least time between two batches. */
  static Duration stagger(WorkingState state, TaskGroup group) {
    Update update = group.update();
    return update != null && state.type() == JobType.SYSTEM ? update.stagger() : Duration.ZERO;
  }

  /**
   * Canaries try out a version that would replace the promoted one's instances. This is decided
   * once, from the two specifications, and not from which allocations are alive.
   */
  int canariesForNewDeployment() {
    int canaries = policy().map(Update::canary).orElse(0);
    Promoted promoted = state.promoted().get(group);
    if (canaries == 0
        || promoted == null
        || promoted.count() == 0
        || spec.count() == 0
        || state.current().origin().kind() == Origin.Kind.AUTO_REVERT) {
      return 0;
    }
    VersionDiff diff = state.diff(group, promoted.version(), version);
    boolean replaces =
        diff.has(Effect.REPLACE)
            || (diff.has(Effect.IN_PLACE_IF_FITS)
                && state
                    .allocations(each -> each.holdsSlot() && each.group().equals(group))
                    .stream()
                    .anyMatch(holder -> !changes.stillFits(holder, version)));
    if (replaces && state.type().runsOnEveryNode()) {
      int share = Math.ceilDiv(changes.feasibleNodes(group, version).size() * canaries, 100);
      return Math.clamp(share, 1, maxParallel());
    }
    return replaces ? canaries : 0;
  }

  /** The canaries that the group should have now. */
  int desiredCanaries() {
    return state
        .activeDeployment()
        .map(deployment -> deployment.groups().get(group))
        .filter(Deployment.Group::awaitsPromotion)
        .map(Deployment.Group::desiredCanaries)
        .orElse(0);
  }

  long currentCanaries() {
    return state.holders(group, Role.CANARY).stream()
        .filter(each -> each.intent().version() == version)
        .count();
  }

  /** Whether regular instances may go to the current version now. */
  boolean isRolling() {
    return promoted().version() == version && !state.halted() && !state.paused();
  }

  /** The slots below {@code count} that have no holder. */
  List<Integer> emptySlots(Role role, int count) {
    Set<Integer> held = state.holders(group, role).stream().map(Allocation::slot).collect(toSet());
    return IntStream.range(0, count).boxed().filter(slot -> !held.contains(slot)).toList();
  }

  /** The nodes that qualify for that version of a system job's group, and have no holder. */
  List<Node> uncoveredNodes(long wanted) {
    Set<UUID> covered = state.instances(group).stream().map(Allocation::node).collect(toSet());
    return changes.feasibleNodes(group, wanted).stream()
        .filter(node -> !covered.contains(node.id()))
        .toList();
  }

  /** What would bring a holder to the current version; empty if it is there. */
  Optional<InstanceUpdate> updateFor(Allocation holder) {
    if (holder.intent().version() == version) {
      return Optional.empty();
    }
    VersionDiff diff = state.diff(group, holder.intent().version(), version);
    Reason replace =
        diff.forcesReplacement(holder, each -> changes.stillFits(each, version)).orElse(null);
    if (replace == null && !Slots.isAtWork(holder) && mayBeReplacedNow(holder, diff)) {
      Vacancy vacancy = holder.intent().vacancy();
      replace = vacancy != null && diff.isHarmless() ? vacancy.reason() : diff.reason();
    }
    return Optional.of(new InstanceUpdate(holder, diff, replace));
  }

  /** False if its holder has to be left as it is for now. */
  boolean isPossibleNow(InstanceUpdate step) {
    return step.replace() == null
        ? Slots.isAtWork(step.holder())
        : mayBeReplacedNow(step.holder(), step.diff());
  }

  boolean needsTurn(InstanceUpdate step) {
    return policy().isPresent() && !costsNothing(step);
  }

  /** How many more instances may try the current version before the last have proved it. */
  long freeTrials() {
    if (desiredCanaries() > 0) {
      return desiredCanaries() - currentCanaries();
    }
    int free = maxParallel() - onTrial().size();
    return free > 0 && staggerHasPassed() ? free : 0;
  }

  /** Those that have the current version, and have yet to prove it. */
  List<Allocation> onTrial() {
    // A verdict may be older than the rollout, so it counts only if the instance is still up.
    return Stream.concat(
            updated().filter(each -> !each.healthy() || !evaluator.isUp(each)),
            state.holders(group, Role.INCOMING).stream()
                .filter(each -> each.intent().version() == version))
        .toList();
  }

  private Stream<Allocation> updated() {
    return regulars().stream()
        .filter(each -> each.intent().version() == version && !Slots.isOutOfReach(state, each));
  }

  /** The step as something that waits for a turn. */
  Disruption disruption(InstanceUpdate step) {
    Means means = step.replace() == null ? Means.EDIT_IN_PLACE : Means.REPLACE;
    return new Disruption(
        step.holder(),
        Cause.RELEASE,
        means,
        Objects.requireNonNullElse(step.replace(), step.diff().reason()),
        maxParallel(),
        version,
        Role.REGULAR);
  }

  /** Whether a holder that is down goes with the next batch, however large that makes it. */
  boolean isRepair(Allocation holder) {
    return Slots.isAtWork(holder)
        && !Slots.mustLeaveNow(state, holder)
        && (holder.intent().health().verdict() != Verdict.PENDING
            || !holder.createdAt().isAfter(rollingSince()));
  }

  /** Whether replacing the holder frees what its node lacks for one more instance. */
  boolean makesRoom(Allocation holder) {
    return shrinks(holder) && changes.lacksOnlyResources(holder, version);
  }

  private boolean shrinks(Allocation holder) {
    TaskGroup before = state.groupOf(holder);
    TaskGroup after = state.current().expanded().group(group).orElseThrow();
    return after.ephemeralDisk().sizeMb() < before.ephemeralDisk().sizeMb()
        || Stream.<ToLongFunction<Resources>>of(
                Resources::cpu, Resources::cores, Resources::memoryMb)
            .anyMatch(amount -> total(after, amount) < total(before, amount));
  }

  private static long total(TaskGroup group, ToLongFunction<Resources> amount) {
    return group.tasks().stream().map(Task::resources).mapToLong(amount).sum();
  }

  TaskGroup spec() {
    return spec;
  }

  /** How many may be out of service for a release or a restart. */
  int maxParallel() {
    return policy().map(Update::maxParallel).orElse(UNLIMITED);
  }

  /** How many extra instances it may start at a time. One with canaries goes at its usual pace. */
  int maxExtra() {
    return state.type() != JobType.SERVICE
        ? 0
        : SteppeMeta.surge(state.current().job(), spec)
            .orElse(policy().map(Update::canary).orElse(0) > 0 ? UNLIMITED : 0);
  }

  /** The policy of the newest version applies, so that an edit can hurry a drain along. */
  int maxParallelMigrations() {
    return spec.migrate() == null ? 1 : spec.migrate().maxParallel();
  }

  /** Batch work serves nobody meanwhile, and so has no budget to keep. */
  int maxParallelEvictions() {
    return state.type().runsToCompletion() ? UNLIMITED : maxParallelMigrations();
  }

  private List<RemainingWork> remainingWork() {
    // After a failed rollout a group keeps the count of the version that it runs.
    int count = state.halted() ? promoted().count() : spec.count();
    int canaries = state.type().runsOnEveryNode() ? 0 : desiredCanaries();
    List<RemainingWork> work = new ArrayList<>();
    for (Allocation holder : regulars()) {
      remainingFor(holder, canaries, count)
          .ifPresent(kind -> work.add(new RemainingWork(kind, holder.id())));
    }
    long liveCanaries = state.holders(group, Role.CANARY).stream().filter(Allocation::live).count();
    long newcomers =
        state.type().runsOnEveryNode() && spec.count() > 0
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
    if (holder.outgoing()) {
      return Optional.empty();
    }
    if (holder.slot() < canaries) {
      return Optional.of(Kind.RETIRE);
    }
    Optional<InstanceUpdate> step = state.halted() ? Optional.empty() : updateFor(holder);
    if (step.map(InstanceUpdate::replace).isPresent()) {
      return Optional.of(holder.live() ? Kind.REPLACE : Kind.PLACE);
    }
    if (holder.live()) {
      return step.filter(each -> !each.diff().onlyRelabels()).map(_ -> Kind.UPDATE_IN_PLACE);
    }
    return Optional.ofNullable(holder.intent().vacancy())
        .map(Vacancy::refillAt)
        .map(_ -> Kind.PLACE);
  }

  private boolean mayBeReplacedNow(Allocation holder, VersionDiff diff) {
    return !Slots.isOutOfReach(state, holder)
        && !mustNotRunAgainYet(holder, diff)
        && !Slots.cannotLeaveConsul(state, holder);
  }

  private boolean mustNotRunAgainYet(Allocation holder, VersionDiff diff) {
    Vacancy vacancy = holder.intent().vacancy();
    if (vacancy != null && vacancy.reason().kind() == Reason.Kind.NODE_LOST) {
      return vacancy.refillAt() != null && !state.reached(vacancy.refillAt());
    }
    // Work that has ended runs again only if it is now other work.
    return state.type().runsToCompletion() && holder.report().status().ended() && diff.isEmpty();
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
      return step.diff().isHarmless() || !vacancy.since().isAfter(rollingSince());
    }
    if (step.isFree()) {
      return true;
    }
    Origin.Kind origin = state.current().origin().kind();
    boolean revert = origin == Origin.Kind.AUTO_REVERT || origin == Origin.Kind.REVERT;
    return (revert || intent.health().verdict() == Verdict.UNHEALTHY)
        && !evaluator.isUp(step.holder());
  }

  Instant rollingSince() {
    return state
        .deployment()
        .map(deployment -> deployment.groups().get(group))
        .map(Deployment.Group::promotedAt)
        .orElse(state.current().submittedAt());
  }

  private boolean staggerHasPassed() {
    Duration stagger = stagger(state, spec);
    return stagger.isZero()
        || updated()
            .flatMap(each -> each.intent().history().stream())
            .filter(event -> event.version() == version && isPartOfRollout(event.reason()))
            .map(event -> event.at().plus(stagger))
            .max(Comparator.naturalOrder())
            .map(state::reached)
            .orElse(true);
  }

  private static boolean isPartOfRollout(Reason reason) {
    return reason.kind() == Reason.Kind.SPEC_CHANGED
        || reason.kind() == Reason.Kind.ROLLED_BACK
        || reason.kind() == Reason.Kind.REDEPLOYED;
  }

  Promoted promoted() {
    return requireNonNull(state.promoted().get(group));
  }

  private List<Allocation> regulars() {
    return state.holders(group, Role.REGULAR);
  }
}

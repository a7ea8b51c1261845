package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.placement.Obstacle;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What a job is charged: the most that it can come to reserve with no further command. A slot is
 * charged whether or not it is filled, so a replacement needs no leave. The extra instances of a
 * release are charged, and those of maintenance are not.
 */
public final class Charges {
  private final WorkingState state;
  private final AllocationChanges changes;
  private final Map<List<Object>, Charge> sizes = new HashMap<>();
  private final Map<String, Set<UUID>> formerNodes = new HashMap<>();

  /** What a system job is charged for the nodes that it has. */
  private @Nullable Charge held;

  Charges(WorkingState state, AllocationChanges changes) {
    this.state = state;
    this.changes = changes;
  }

  public static Charge of(JobState job, Fleet fleet, DecisionContext context) {
    if (job.status() == JobState.Status.DEAD) {
      return Charge.NONE;
    }
    WorkingState state = WorkingState.of(job, fleet, context);
    var charges = new Charges(state, new AllocationChanges(state));
    return charges.sum(true).max(charges.afterAutoRevert());
  }

  /** What keeps a system job off a node. It always may return to one that it has run on. */
  List<Obstacle> againstSpreading(String group, UUID node) {
    Allowance allowance = state.context().quotas().apply(state.key()).orElse(null);
    if (allowance == null || formerNodes(group).contains(node)) {
      return List.of();
    }
    if (held == null) {
      held = sum(false);
    }
    return allowance.obstacles(held, held.plus(newcomer(group)));
  }

  void spreadTo(String group, UUID node) {
    if (held != null && formerNodes(group).add(node)) {
      held = held.plus(newcomer(group));
    }
  }

  private Charge sum(boolean withNewNodes) {
    Charge sum = Charge.NONE;
    for (String group : state.promoted().keySet()) {
      var strategy = new RolloutStrategy(state, changes, group);
      sum =
          sum.plus(
              state.type().runsOnEveryNode()
                  ? onNodes(strategy, group, withNewNodes)
                  : withCanaries(strategy, group).max(whileRolling(strategy, group)));
    }
    return sum;
  }

  /** Up to the moment of promotion. */
  private Charge withCanaries(RolloutStrategy strategy, String group) {
    int canaries = strategy.desiredCanaries();
    if (canaries == 0) {
      return Charge.NONE;
    }
    Promoted promoted = strategy.promoted();
    // While Consul has yet to show that the canaries are promoted, new slots fill beside the old
    // instances.
    int added =
        strategy.spec().allServices().isEmpty()
            ? 0
            : Math.max(0, strategy.spec().count() - Math.max(promoted.count(), canaries));
    Charge sum =
        size(group, state.current().number())
            .times((long) canaries + added)
            .plus(
                size(group, promoted.version())
                    .times(strategy.emptySlots(Role.REGULAR, promoted.count()).size()));
    return state.holders(group, Role.REGULAR).stream().map(this::size).reduce(sum, Charge::plus);
  }

  private Charge whileRolling(RolloutStrategy strategy, String group) {
    Promoted promoted = strategy.promoted();
    int count = state.halted() ? promoted.count() : strategy.spec().count();
    Charge next = size(group, state.halted() ? promoted.version() : state.current().number());
    Charge sum = Charge.NONE;
    for (int slot : strategy.emptySlots(Role.REGULAR, count)) {
      sum = sum.plus(slot < promoted.count() ? newcomer(group) : next);
    }
    List<Allocation> outdated = new ArrayList<>();
    for (Allocation holder : state.holders(group, Role.REGULAR)) {
      if (holder.slot() >= count || isDone(holder)) {
        continue;
      }
      if (state.halted()) {
        sum = sum.plus(size(holder));
      } else if (holder.slot() < strategy.desiredCanaries()) {
        sum = sum.plus(next);
      } else {
        sum = sum.plus(size(holder).max(next));
        strategy
            .updateFor(holder)
            .filter(step -> step.replace() != null)
            .ifPresent(_ -> outdated.add(holder));
      }
    }
    // A slot that runs both versions is already charged for the larger.
    Charge extra =
        outdated.stream().map(holder -> size(holder).min(next)).reduce(Charge.NONE, Charge::max);
    long handingOver = outdated.stream().filter(Allocation::outgoing).count();
    return sum.plus(extra.times(Math.clamp(surges(strategy), handingOver, outdated.size())));
  }

  private static long surges(RolloutStrategy strategy) {
    return strategy.policy().isEmpty() || SurgeRules.forbiddenBy(strategy.spec()).isPresent()
        ? 0
        : Math.min(strategy.maxExtra(), strategy.maxParallel());
  }

  private Charge onNodes(RolloutStrategy strategy, String group, boolean withNewNodes) {
    if (strategy.promoted().count() == 0) {
      return Charge.NONE;
    }
    Set<UUID> former = formerNodes(group);
    Set<UUID> nodes = new HashSet<>();
    LongStream.of(strategy.promoted().version(), state.current().number())
        .distinct()
        .forEach(version ->
            changes.feasibleNodes(group, version).stream()
                .map(Node::id)
                .filter(node -> withNewNodes || former.contains(node))
                .forEach(nodes::add));
    if (!state.type().runsToCompletion()) {
      // A node that is down or drained finds its share again when it returns.
      former.stream()
          .filter(id -> state.node(id).filter(node -> !node.acceptsWork()).isPresent())
          .forEach(nodes::add);
    }
    Charge sum = Charge.NONE;
    for (Allocation holder : state.instances(group)) {
      nodes.remove(holder.node());
      sum = sum.plus(isDone(holder) ? Charge.NONE : size(holder).max(newcomer(group)));
    }
    return sum.plus(newcomer(group).times(nodes.size()));
  }

  /** An automatic revert is never refused, so its room is kept while there may be one. */
  private Charge afterAutoRevert() {
    JobVersion stable =
        state
            .activeDeployment()
            .filter(deployment ->
                deployment.groups().values().stream().anyMatch(Deployment.Group::autoRevert))
            .flatMap(deployment -> state.lastStableBefore(deployment.version()))
            .orElse(null);
    if (stable == null) {
      return Charge.NONE;
    }
    Charge sum = Charge.NONE;
    for (TaskGroup group : stable.job().groups()) {
      long nodes =
          state.type().runsOnEveryNode()
              ? changes.feasibleNodes(group.name(), stable.number()).size()
              : 1;
      sum = sum.plus(size(group.name(), stable.number()).times(nodes * group.count()));
    }
    return sum;
  }

  /** Work that has ended, and that nothing will run again. */
  private boolean isDone(Allocation holder) {
    Vacancy vacancy = holder.intent().vacancy();
    return state.type().runsToCompletion()
        && !holder.live()
        && (vacancy == null
            ? holder.report().status() != Report.Status.FAILED
            : vacancy.refillAt() == null)
        && (state.halted()
            || state
                .diff(holder.group(), holder.intent().version(), state.current().number())
                .isEmpty());
  }

  private Set<UUID> formerNodes(String group) {
    return formerNodes.computeIfAbsent(
        group,
        _ ->
            state.allocations(each -> each.group().equals(group)).stream()
                .map(Allocation::node)
                .collect(Collectors.toCollection(HashSet::new)));
  }

  /** An empty slot gets the promoted version, and then goes on to the current one. */
  private Charge newcomer(String group) {
    Charge promoted = size(group, Objects.requireNonNull(state.promoted().get(group)).version());
    return state.halted() ? promoted : promoted.max(size(group, state.current().number()));
  }

  private Charge size(Allocation holder) {
    return size(holder.group(), holder.intent().version());
  }

  private Charge size(String group, long version) {
    return sizes.computeIfAbsent(
        List.of(group, version),
        _ ->
            state.version(version).expanded().group(group).orElseThrow().tasks().stream()
                .map(Task::resources)
                .map(asked ->
                    new Charge(
                        asked.cores() > 0 ? asked.cores() * fastestCore() : asked.cpu(),
                        asked.memoryMb()))
                .reduce(Charge.NONE, Charge::plus));
  }

  /** A replacement may land on any node. */
  private long fastestCore() {
    return state.hosts().stream()
        .map(host -> host.node().profile().capacity())
        .mapToLong(capacity -> capacity.cpuMhz() / Math.max(1, capacity.cores()))
        .max()
        .orElse(0);
  }
}

package dev.steppe.core.simulation;

import static dev.steppe.core.simulation.Violation.unless;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Desired;
import dev.steppe.core.cluster.Intent.Presence;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.Intent.Vacancy;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.schedule.Action;
import dev.steppe.core.simulation.Violation.Rule;
import dev.steppe.jobspec.job.Device;
import dev.steppe.jobspec.job.Disconnect;
import dev.steppe.jobspec.job.Job;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What must hold after every decision, whatever came before. */
public final class Invariants implements Consumer<Decision> {

  private static final Set<Reason.Kind> MISHAPS =
      Set.of(
          Reason.Kind.FAILED,
          Reason.Kind.NODE_LOST,
          Reason.Kind.NODE_DRAINING,
          Reason.Kind.NODE_DISCONNECTED,
          Reason.Kind.STOPPED_BY_OPERATOR,
          Reason.Kind.CONFIGURATION_CHANGED,
          Reason.Kind.RESTART_REQUESTED,
          Reason.Kind.REBALANCED,
          Reason.Kind.PREEMPTED);

  /** More allocations than this, placed and ended in one instant, show a loop. */
  private static final int MOST_STILLBORN = 100;

  private final World world;

  /**
   * Those that may overlap with another: promoted canaries, surges, and what was on a silent node.
   */
  private final Set<UUID> excused = new HashSet<>();

  private final Promotions promotions = new Promotions();

  public Invariants(World world) {
    this.world = world;
  }

  @Override
  public void accept(Decision decision) {
    JobState job = decision.outcome().state();
    promotions.follow(decision);
    unless(
        job.allocations().stream()
                .filter(each -> each.createdAt().equals(world.now()) && !each.live())
                .count()
            < MOST_STILLBORN,
        Rule.THE_CLUSTER_CONVERGES,
        decision.outcome().actions());
    Storage.checkSingleWriters(world, job);
    decision.outcome().allocations().stream()
        .filter(Allocation::live)
        .forEach(each -> Storage.checkClaims(world, each));
    checkNodes(decision);
    checkSlots(job);
    checkNoSlotRunsTwice(job);
    checkRoles(decision, job);
    checkReplacements(decision);
    checkDeployments(decision);
    new BudgetCheck(world, decision).check();
    decision.outcome().allocations().stream().filter(Allocation::live).forEach(this::checkDevices);
    checkEvictions(decision);
    if (!job.current().job().type().runsOnEveryNode() && !job.current().job().isParent()) {
      job.current().job().groups().forEach(group -> checkNoSlotIsForgotten(job, group.name()));
    }
  }

  private void checkNodes(Decision decision) {
    Optional<String> conflict = decision.fleet().conflict(decision.outcome().allocations());
    unless(conflict.isEmpty(), Rule.NO_NODE_IS_OVERCOMMITTED, conflict);
    Map<UUID, List<Allocation>> byNode =
        world.allocations().stream()
            .filter(Allocation::holdsResources)
            .collect(Collectors.groupingBy(Allocation::node));
    byNode.forEach((node, held) -> {
      checkFit(world.node(node), held, Allocation::live);
      checkFit(world.node(node), held, each -> each.report().status() == Report.Status.RUNNING);
    });
  }

  private static void checkFit(Node node, List<Allocation> held, Predicate<Allocation> together) {
    long memory = 0;
    Set<Integer> ports = new HashSet<>();
    Set<String> devices = new HashSet<>();
    for (Allocation allocation : held) {
      if (together.test(allocation)) {
        Grant grant = allocation.intent().grant();
        memory += grant.memoryMb();
        grant
            .devices()
            .forEach(
                device -> unless(devices.add(device), Rule.NO_DEVICE_IS_GIVEN_TWICE, allocation));
        grant
            .ports()
            .forEach(port -> unless(ports.add(port.value()), Rule.NO_NODE_IS_OVERCOMMITTED, port));
      }
    }
    unless(memory <= node.profile().capacity().memoryMb(), Rule.NO_NODE_IS_OVERCOMMITTED, node);
  }

  /** The only constraint that a history has is met by the large ones. */
  private void checkDevices(Allocation allocation) {
    List<Device> asked =
        world.groupOf(allocation).tasks().stream()
            .flatMap(task -> task.resources().devices().stream())
            .toList();
    boolean choosy = asked.stream().anyMatch(block -> !block.constraints().isEmpty());
    long suitable =
        allocation.intent().grant().devices().stream()
            .flatMap(id -> world.node(allocation.node()).profile().capacity().device(id).stream())
            .filter(device -> !choosy || device.model().equals("large"))
            .count();
    unless(
        suitable == asked.stream().mapToInt(Device::count).sum(),
        Rule.A_TASK_HAS_ITS_DEVICES,
        allocation);
  }

  /**
   * Only for a job that is far more important and waits for room, and while the operator allows it.
   */
  private void checkEvictions(Decision decision) {
    Job victim = decision.outcome().state().current().job();
    for (Action action : decision.outcome().actions()) {
      Optional<Allocation> out =
          action instanceof Action.Surge surge
              ? Optional.of(surge.outgoing())
              : BudgetCheck.takenOut(action);
      if (action.reason().kind() == Reason.Kind.PREEMPTED && out.isPresent()) {
        boolean owed =
            world.jobs().stream()
                .anyMatch(job ->
                    job.current().job().priority() >= victim.priority() + 10
                        && !job.memory().queued().isEmpty()
                        && job.memory().preemptions().stream()
                            .anyMatch(each -> each.names(out.get().id())));
        unless(
            owed
                && world.preemptionIsOn()
                && !victim.type().runsOnEveryNode()
                && out.get().intent().role() == Role.REGULAR,
            Rule.EVERY_EVICTION_IS_OWED,
            action);
      }
    }
  }

  private static void checkSlots(JobState job) {
    boolean byNode = job.current().job().type().runsOnEveryNode();
    Set<List<Object>> held = new HashSet<>();
    for (Allocation each : job.allocations()) {
      if (each.holdsSlot()) {
        Object slot = byNode ? each.node() : each.slot();
        unless(
            held.add(List.of(each.group(), slot, byNode ? Role.REGULAR : each.intent().role())),
            Rule.NO_SLOT_IS_FILLED_TWICE,
            each);
      } else if (each.live()) {
        unless(each.intent().presence() == Presence.UNKNOWN, Rule.NO_SLOT_IS_FILLED_TWICE, each);
      }
    }
  }

  private void checkNoSlotRunsTwice(JobState job) {
    boolean byNode = job.current().job().type().runsOnEveryNode();
    Set<List<Object>> running = new HashSet<>();
    for (Allocation each : job.allocations()) {
      if (world.node(each.node()).status() == Node.Status.DOWN
          || each.intent().role() == Role.INCOMING
          || (!byNode && each.intent().reasonFor(Intent.Event.Kind.PROMOTED).isPresent())) {
        excused.add(each.id());
      }
      if (each.report().status() == Report.Status.RUNNING && !excused.contains(each.id())) {
        Object slot = byNode ? each.node() : each.slot();
        unless(
            running.add(List.of(each.group(), slot, byNode ? Role.REGULAR : each.intent().role())),
            Rule.NO_SLOT_RUNS_TWICE,
            each);
      }
    }
  }

  private void checkRoles(Decision decision, JobState job) {
    Deployment deployment = job.deployment();
    for (Allocation each : job.allocations()) {
      if (!each.live() || !each.holdsSlot()) {
        continue;
      }
      if (each.intent().role() != Role.CANARY) {
        unless(promotions.wasPromoted(each), Rule.NO_UNPROMOTED_VERSION_OUTSIDE_CANARIES, each);
      } else if (!job.current().job().type().runsOnEveryNode()
          || decision.before() == null
          || decision.before().allocations().stream()
              .noneMatch(old ->
                  old.id().equals(each.id())
                      || (old.id().equals(each.previous())
                          && old.intent().role() == Role.CANARY))) {
        // A system job's canary may outlast its deployment, as it waits for a turn to be undone.
        unless(
            deployment != null
                && deployment.awaitsPromotion()
                && deployment.version() == each.intent().version()
                && promotions.differsFromPromoted(job.key(), job.current().job(), each.group()),
            Rule.NO_CANARY_WITHOUT_A_CHANGED_SPEC,
            each);
      }
    }
  }

  private void checkReplacements(Decision decision) {
    JobState job = decision.outcome().state();
    for (Action action : decision.outcome().actions()) {
      boolean starts =
          action instanceof Action.Place
              || action instanceof Action.Replace
              || action instanceof Action.Surge;
      if (starts && MISHAPS.contains(action.reason().kind())) {
        Allocation next = action.allocation();
        Allocation old =
            job.allocations().stream()
                .filter(each -> each.id().equals(next.previous()))
                .findFirst()
                .orElseThrow();
        Job was = job.version(old.intent().version()).job();
        Job is = job.version(next.intent().version()).job();
        unless(
            (action instanceof Action.Surge || old.intent().role() == next.intent().role())
                && old.slot() == next.slot()
                && Promotions.runsTheSame(was, is, old.group()),
            Rule.LIKE_REPLACES_LIKE,
            action);
      }
    }
  }

  private void checkDeployments(Decision decision) {
    JobState before = decision.before();
    JobState job = decision.outcome().state();
    Deployment deployment = job.deployment();
    if (deployment == null) {
      return;
    }
    Deployment earlier = before == null ? null : before.deployment();
    if (before != null && (earlier == null || !earlier.id().equals(deployment.id()))) {
      unless(
          deployment.version() > before.current().number(),
          Rule.ONLY_A_NEW_VERSION_DEPLOYS,
          deployment);
    }
    if (deployment.active()) {
      deployment.groups().forEach((name, group) -> checkGroup(decision, deployment, name, group));
    }
  }

  private static void checkGroup(
      Decision decision, Deployment deployment, String name, Deployment.Group group) {
    long healthy =
        decision.outcome().state().allocations().stream()
            .filter(each -> each.group().equals(name) && each.healthy())
            .filter(each -> each.intent().version() == deployment.version())
            .count();
    unless(group.counts().healthy() <= healthy, Rule.COUNTS_ARE_TRUE, deployment);
    int needed = group.awaitsPromotion() ? group.desiredCanaries() : group.counts().desiredTotal();
    if (deployment.status() == Deployment.Status.RUNNING
        && healthy < needed
        && decision.outcome().state().allocations().stream()
            .noneMatch(each -> each.group().equals(name) && each.withheld())
        && group.progressDeadline().isPositive()) {
      unless(
          group.requireProgressBy() != null && decision.outcome().wakeUp() != null,
          Rule.EVERY_DEPLOYMENT_HAS_A_DEADLINE,
          deployment);
    }
  }

  /** Each slot is filled, or there is a reason that an operator can see why it is not. */
  private void checkNoSlotIsForgotten(JobState job, String group) {
    Deployment deployment = job.deployment();
    if (job.memory().queued().containsKey(group)
        || (deployment != null && deployment.status() == Deployment.Status.PAUSED)) {
      return;
    }
    Deployment.Group part =
        deployment != null && deployment.active() ? deployment.groups().get(group) : null;
    int canaries = part != null && part.awaitsPromotion() ? part.desiredCanaries() : 0;
    Map<Role, Long> accountedFor =
        job.allocations().stream()
            .filter(each -> each.group().equals(group) && each.holdsSlot() && isAccountedFor(each))
            .collect(Collectors.groupingBy(each -> each.intent().role(), Collectors.counting()));
    unless(
        accountedFor.getOrDefault(Role.REGULAR, 0L) == promotions.count(job.key(), group)
            && accountedFor.getOrDefault(Role.CANARY, 0L) == canaries,
        Rule.NO_SLOT_IS_FORGOTTEN,
        "group " + group + " has " + accountedFor);
  }

  private boolean isAccountedFor(Allocation holder) {
    Node node = world.node(holder.node());
    Disconnect disconnect = world.groupOf(holder).disconnect();
    if (holder.intent().desired() == Desired.RUN) {
      return holder.report().status().ended()
          || node.status() == Node.Status.READY
          || (disconnect != null && !disconnect.replace());
    }
    Vacancy vacancy = holder.intent().vacancy();
    return disconnect != null
        && vacancy != null
        && vacancy.since().plus(disconnect.stopOnClientAfter()).isAfter(world.now());
  }
}

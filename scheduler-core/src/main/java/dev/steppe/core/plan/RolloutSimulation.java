package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Health.Verdict;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.RestartOptions;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.Upkeep;
import dev.steppe.core.consul.AllocationServices;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.OtherJobs;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.core.schedule.RemainingWork;
import dev.steppe.core.schedule.RolloutStrategy;
import dev.steppe.core.schedule.Scheduler;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.HealthCheck;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Limits;
import dev.steppe.jobspec.job.Migrate;
import dev.steppe.jobspec.job.SteppeMeta;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.jobspec.job.Update;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Runs the scheduler on a copy of the cluster in which all goes well: nodes obey at once, checks
 * pass, and an operator promotes and vouches as soon as that is possible.
 */
final class RolloutSimulation {

  /** One decision, and what led to it. */
  record SimulatedDecision(Command command, Outcome outcome, Instant at) {}

  private static final long SIMULATED_IDS = 0x666f_7265_6361_7374L;

  /** A sequence number that no node uses. */
  private static final long SIMULATED_REPORT = -1;

  private static final Command EVALUATE = new Command.Evaluate(false);

  private final DecisionContext outside;
  private JobState state;
  private Fleet fleet;
  private OtherJobs others;
  private Outcome last;
  private Instant now;
  private Duration stride = Duration.ZERO;
  private long lastId;
  private boolean promotes = true;
  private boolean failed;

  RolloutSimulation(Outcome first, Fleet fleet, DecisionContext context) {
    this.outside = context;
    this.state = first.state();
    this.fleet = fleet.apply(first.allocations());
    this.others = context.others();
    this.last = first;
    this.now = context.now();
  }

  Fleet fleet() {
    return fleet;
  }

  Instant now() {
    return now;
  }

  Outcome last() {
    return last;
  }

  /** What a group has yet to do where the simulation has stopped. */
  List<RemainingWork> remainingWork(String group) {
    return RolloutStrategy.remainingWork(last.state(), group, fleet, context());
  }

  /** The next decision; empty when the rollout is over, or would only run into its deadline. */
  Optional<SimulatedDecision> next() {
    Optional<SimulatedDecision> atOnce = nextWithoutWaiting();
    if (atOnce.isPresent()) {
      return atOnce;
    }
    Instant wakeUp = wakeUp().orElse(null);
    boolean waiting =
        running().isPresent()
            || state.allocations().stream().anyMatch(RolloutSimulation::isOnTrial)
            || state.memory().waits().stream().anyMatch(wait -> !wait.stalled());
    if (!waiting || wakeUp == null) {
      return Optional.empty();
    }
    return evaluateAt(wakeUp);
  }

  /** The decision that nodes or an operator cause at this moment, if they do. */
  Optional<SimulatedDecision> nextWithoutWaiting() {
    if (failed) {
      return Optional.empty();
    }
    return nodesObey() ? decide(EVALUATE) : vouch().or(this::promote).flatMap(this::decide);
  }

  Optional<Instant> wakeUp() {
    return Optional.ofNullable(last.wakeUp()).filter(_ -> !failed);
  }

  Optional<SimulatedDecision> evaluateAt(Instant moment) {
    if (moment.isAfter(now)) {
      now = moment.plus(stride);
      stride = stride.multipliedBy(2);
    }
    return failed ? Optional.empty() : decide(EVALUATE);
  }

  /** Takes in what other jobs and the nodes' drains have done meanwhile. */
  void see(Fleet shared, OtherJobs jobs) {
    fleet = shared;
    others = jobs;
  }

  /** For maintenance, which is no reason to promote anything. */
  void withoutPromotions() {
    promotes = false;
  }

  /**
   * Lifts the limits on batches and lets the clock take ever longer strides, so that the rest of
   * the rollout takes only a few decisions.
   */
  void hurry() {
    stride = Duration.ofSeconds(1);
    JobVersion version = state.current();
    JobVersion hurried =
        Copy.with(
            Copy.with(version, JobVersion::job, unpaced(version.job())),
            JobVersion::expanded,
            unpaced(version.expanded()));
    state =
        Copy.with(state, JobState::current, hurried)
            .withAllocations(state.allocations().stream().map(RolloutSimulation::unpaced).toList());
  }

  private Optional<SimulatedDecision> decide(Command command) {

    Outcome outcome = Scheduler.decide(state, command, fleet, context());
    if (outcome.deployments().stream().anyMatch(d -> d.status() == Deployment.Status.FAILED)) {
      failed = true;
      return Optional.empty();
    }
    state = outcome.state();
    fleet = fleet.apply(outcome.allocations());
    last = outcome;
    return Optional.of(new SimulatedDecision(command, outcome, now));
  }

  /** Jobs that are simulated together share nodes, and so must not share IDs. */
  private DecisionContext context() {
    return new DecisionContext(
        now,
        outside.watchingSince(),
        () -> new UUID(SIMULATED_IDS ^ state.key().hashCode(), ++lastId),
        outside.checkpoint(),
        others,
        outside.quotas());
  }

  /** Whether any node had something to do. */
  private boolean nodesObey() {
    List<Allocation> kept = new ArrayList<>(state.allocations().size());
    List<Allocation> changed = new ArrayList<>();
    for (Allocation allocation : state.allocations()) {
      Optional<Allocation> obeyed = obey(allocation);
      obeyed.ifPresent(changed::add);
      if (!obeyed.orElse(allocation).collectible()) {
        kept.add(obeyed.orElse(allocation));
      }
    }
    state = state.withAllocations(kept);
    fleet = fleet.apply(changed);
    return !changed.isEmpty();
  }

  private Optional<Allocation> obey(Allocation allocation) {
    Intent intent = allocation.intent();
    Report report = allocation.report();
    if (!allocation.holdsResources() || intent.presence() != Intent.Presence.PRESENT) {
      return Optional.empty();
    }
    if (!allocation.live()) {
      return Optional.of(
          allocation.withReport(
              new Report(0, Report.Status.COMPLETE, intent.version(), Map.of(), Map.of())));
    }
    if (allocation.withheld()) {
      // Those that it waits for exit at this same moment.
      return Optional.of(runningWell(allocation.withIntent(intent.awaiting(List.of(), now))));
    }
    if (allocation.owesRestart()) {
      return Optional.of(runningWell(restarted(allocation)));
    }
    boolean behind = report.appliedVersion() != intent.version();
    long registered = allocation.services().version();
    boolean due =
        switch (intent.health().verdict()) {
          case PENDING -> behind || report.sequence() != SIMULATED_REPORT;
          case HEALTHY, UNWATCHED ->
              behind
                  || (allocation.services().asCanary() && intent.role() != Intent.Role.CANARY)
                  || (registered >= 0 && registered != intent.version());
          case UNHEALTHY -> false;
        };
    return due ? Optional.of(runningWell(allocation)) : Optional.empty();
  }

  private static Allocation restarted(Allocation allocation) {
    long order = Objects.requireNonNull(allocation.intent().upkeep().restart()).number();
    var restarts = new Report.Restarts(order, allocation.report().restarts().changes(), List.of());
    return allocation
        .withReport(Report.NONE.withRestarts(restarts))
        .withServices(ServiceHealth.NONE);
  }

  private Allocation runningWell(Allocation allocation) {
    long version = allocation.intent().version();
    var started = new TaskState(TaskState.Phase.RUNNING, false, 0, now, null, null, List.of());
    Map<String, TaskState> tasks = new HashMap<>();
    groupOf(allocation).tasks().forEach(task -> tasks.put(task.name(), started));
    allocation
        .report()
        .tasks()
        .forEach((name, task) -> {
          if (task.phase() == TaskState.Phase.RUNNING) {
            tasks.put(name, task);
          }
        });
    Instant passingSince = allocation.services().passingSince();
    return allocation
        .withReport(
            new Report(SIMULATED_REPORT, Report.Status.RUNNING, version, tasks, Map.of())
                .withRestarts(allocation.report().restarts()))
        .withServices(
            new ServiceHealth(
                version,
                passingSince == null ? now : passingSince,
                List.of(),
                List.of(),
                false,
                AllocationServices.looksLikeCanary(state.version(version).expanded(), allocation),
                List.of()));
  }

  private Optional<Command> vouch() {
    Deployment deployment = running().orElse(null);
    Set<UUID> unjudged = new HashSet<>();
    for (Allocation allocation : state.allocations()) {
      if (deployment != null
          && isOnTrial(allocation)
          && deployment.id().equals(allocation.intent().deployment())) {
        Update update = groupOf(allocation).update();
        if (update != null && update.healthCheck() == HealthCheck.MANUAL) {
          unjudged.add(allocation.id());
        }
      }
    }
    return deployment == null || unjudged.isEmpty()
        ? Optional.empty()
        : Optional.of(new Command.SetHealth(deployment.id(), unjudged, Set.of()));
  }

  private Optional<Command> promote() {
    return running()
        .filter(deployment -> promotes && deployment.awaitsPromotion())
        .filter(deployment ->
            deployment.groups().values().stream()
                .filter(Deployment.Group::awaitsPromotion)
                .allMatch(group -> group.counts().healthy() >= group.desiredCanaries()))
        .map(deployment -> new Command.Promote(deployment.id(), Set.of()));
  }

  private Optional<Deployment> running() {
    return Optional.ofNullable(state.deployment())
        .filter(deployment -> deployment.status() == Deployment.Status.RUNNING);
  }

  private TaskGroup groupOf(Allocation allocation) {
    Job job = state.version(allocation.intent().version()).expanded();
    return job.group(allocation.group()).orElseThrow();
  }

  private static boolean isOnTrial(Allocation allocation) {
    return allocation.live()
        && allocation.intent().presence() == Intent.Presence.PRESENT
        && allocation.intent().health().verdict() == Verdict.PENDING;
  }

  private static Allocation unpaced(Allocation allocation) {
    Upkeep upkeep = allocation.intent().upkeep();
    Upkeep.Request request = upkeep.request();
    RestartOptions options = request == null ? null : request.restart();
    if (request == null || options == null) {
      return allocation;
    }
    var atOnce =
        new RestartOptions(
            options.tasks(), options.allTasks(), options.reschedule(), Limits.COUNT, Duration.ZERO);
    return allocation.withIntent(
        allocation
            .intent()
            .withUpkeep(upkeep.withRequest(new Upkeep.Request(request.since(), atOnce, null))));
  }

  private static Job unpaced(Job job) {
    return Copy.with(
        job, Job::groups, job.groups().stream().map(RolloutSimulation::unpaced).toList());
  }

  private static TaskGroup unpaced(TaskGroup group) {
    Update update = group.update();
    Migrate migrate = group.migrate();
    if (update != null && update.maxParallel() > 0) {
      update = Copy.with(update, Update::maxParallel, Limits.COUNT);
      update = Copy.with(update, Update::stagger, Duration.ZERO);
    }
    if (migrate != null && migrate.maxParallel() > 0) {
      migrate = Copy.with(migrate, Migrate::maxParallel, Limits.COUNT);
    }
    if (migrate != null) {
      // Surges would go only as fast as there is room for them.
      Map<String, String> meta = new HashMap<>(group.meta());
      meta.put(SteppeMeta.SURGE, "0");
      group = Copy.with(group, TaskGroup::meta, meta);
    }
    return Copy.with(Copy.with(group, TaskGroup::update, update), TaskGroup::migrate, migrate);
  }
}

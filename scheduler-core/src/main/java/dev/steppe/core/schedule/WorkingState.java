package dev.steppe.core.schedule;

import static java.util.Objects.requireNonNull;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobMemory;
import dev.steppe.core.cluster.JobMemory.Promoted;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Preemption;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.placement.NodeSnapshot;
import dev.steppe.core.placement.Placer;
import dev.steppe.core.problem.ProblemFinder;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.TaskGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The working copy of a job's state during one decision. It knows what was changed. */
final class WorkingState {

  private final @Nullable JobState before;
  private final JobKey key;
  private final Fleet fleet;
  private final DecisionContext context;
  private final Map<List<Object>, VersionDiff> diffs = new HashMap<>();

  private final Map<Long, JobVersion> versions = new HashMap<>();
  private final Map<UUID, Allocation> allocations = new LinkedHashMap<>();
  private final Map<String, Promoted> promoted = new TreeMap<>();
  private final TreeSet<Long> stableVersions = new TreeSet<>();
  private final Set<String> scaled = new HashSet<>();
  private JobVersion current;
  private @Nullable Deployment deployment;
  private boolean halted;
  private String calledOff = "";
  private List<Preemption> preemptions = List.of();

  private final Map<Long, JobVersion> changedVersions = new TreeMap<>();
  private final Map<UUID, Deployment> changedDeployments = new LinkedHashMap<>();
  private final Map<UUID, Allocation> changedAllocations = new LinkedHashMap<>();

  // Kept until an allocation changes: finding them anew took an eighth of a large plan.
  private final Map<List<Object>, List<Allocation>> holders = new HashMap<>();

  private final Set<UUID> placed = new HashSet<>();
  private final List<Action> actions = new ArrayList<>();
  private @Nullable Instant wakeUp;
  private long edits;

  private WorkingState(
      @Nullable JobState before, JobVersion current, Fleet fleet, DecisionContext context) {
    this.before = before;
    this.key =
        before != null ? before.key() : new JobKey(current.job().namespace(), current.job().id());

    this.current = current;
    this.fleet = fleet;
    this.context = context;
  }

  static WorkingState of(JobState job, Fleet fleet, DecisionContext context) {
    WorkingState state = new WorkingState(job, job.current(), fleet, context);
    state.versions.putAll(job.versions());
    job.allocations().forEach(each -> state.allocations.put(each.id(), each));

    state.promoted.putAll(job.memory().promoted());
    state.stableVersions.addAll(job.memory().stableVersions());
    state.scaled.addAll(job.memory().scaled());
    state.halted = job.memory().halted();
    state.calledOff = job.memory().calledOff();
    state.deployment = job.deployment();
    return state;
  }

  static WorkingState ofNewJob(JobVersion first, Fleet fleet, DecisionContext context) {
    WorkingState state = new WorkingState(null, first, fleet, context);
    state.put(first);
    return state;
  }

  JobKey key() {
    return key;
  }

  Instant now() {
    return context.now();
  }

  UUID newId() {
    context.checkpoint().run();
    return context.ids().get();
  }

  Optional<Node> node(UUID id) {
    return fleet.node(id);
  }

  /** The nodes and their claims, as they were before this decision. */
  List<NodeSnapshot> hostsOfJob() {
    return fleet.hostsOf(key());
  }

  List<NodeSnapshot> hosts() {
    return fleet.hosts();
  }

  boolean isOnReadyNode(Allocation allocation) {
    return node(allocation.node()).filter(node -> node.status() == Node.Status.READY).isPresent();
  }

  /** The fleet with all that was decided so far. */
  Fleet fleet() {
    return fleet.apply(changedAllocations.values());
  }

  DecisionContext context() {
    return context;
  }

  /** A placer that sees all that was decided so far. */
  Placer newPlacer() {
    return new Placer(key, fleet(), binding().map(Preemption::node).collect(Collectors.toSet()));
  }

  /** The preemption for which the allocation must make way, if there is one. */
  Optional<Preemption> preemptionOf(Allocation allocation) {
    return context.others().preemptions().isEmpty()
        ? Optional.empty()
        : binding()
            .filter(each ->
                each.names(allocation.id())
                    && Preemption.outranks(each.priority(), current.job().priority()))
            .findFirst();
  }

  /** Other jobs' preemptions, but for those that this job is too important to heed. */
  Stream<Preemption> binding() {
    return context.others().preemptions().stream()
        .filter(each -> !each.job().equals(key) && each.priority() >= current.job().priority());
  }

  /** This job's own, as the last decision left them. */
  List<Preemption> earlierPreemptions() {
    return before == null ? List.of() : before.memory().preemptions();
  }

  /** What found no node in the last decision. */
  List<Problem> earlierUnplaced() {
    return before == null ? List.of() : ProblemFinder.unplaced(before);
  }

  void setPreemptions(List<Preemption> preemptions) {
    this.preemptions = preemptions;
  }

  JobVersion current() {
    return current;
  }

  JobType type() {
    return current.job().type();
  }

  JobVersion version(long number) {
    JobVersion version = number == current.number() ? current : versions.get(number);
    return requireNonNull(
        version, () -> "Version %d of job %s is not loaded".formatted(number, key));
  }

  /** An allocation's group, as the version that it runs defines it. */
  TaskGroup groupOf(Allocation allocation) {
    return version(allocation.intent().version())
        .expanded()
        .group(allocation.group())
        .orElseThrow();
  }

  /** Compares two versions of a group once, however many allocations ask. */
  VersionDiff diff(String group, long from, long to) {
    return diffs.computeIfAbsent(
        List.of(group, from, to), _ -> VersionDiff.between(group, version(from), version(to)));
  }

  void put(JobVersion version) {
    versions.put(version.number(), version);
    changedVersions.put(version.number(), version);
    if (version.number() >= current.number()) {
      current = version;
    }
    edits++;
  }

  void markStable(JobVersion version, boolean stable) {
    if (version.stable() != stable) {
      put(version.withStable(stable));
    }
    if (stable && !version.job().stop()) {
      versions.putIfAbsent(version.number(), version);
      stableVersions.add(version.number());
    } else {
      stableVersions.remove(version.number());
    }
    if (stableVersions.size() > JobMemory.MAX_STABLE_VERSIONS) {
      stableVersions.removeFirst();
    }
  }

  Optional<JobVersion> lastStableBefore(long number) {
    return Optional.ofNullable(stableVersions.lower(number)).map(this::version);
  }

  /** What each group runs outside its canaries. A group that is not here runs nothing. */
  Map<String, Promoted> promoted() {
    return promoted;
  }

  void promote(String group, long version, int count) {
    Promoted last = promoted.get(group);
    promoted.put(
        group, last == null ? new Promoted(version, count, false) : last.then(version, count));
    edits++;
  }

  /** The groups whose count was set by a scale. */
  Set<String> scaled() {
    return scaled;
  }

  boolean halted() {
    return halted;
  }

  void setHalted(boolean halted) {
    this.halted = halted;
  }

  void setCalledOff(String why) {
    calledOff = why;
  }

  Optional<Deployment> deployment() {
    return Optional.ofNullable(deployment);
  }

  Optional<Deployment> activeDeployment() {
    return deployment().filter(Deployment::active);
  }

  boolean paused() {
    return deployment != null && deployment.status() == Deployment.Status.PAUSED;
  }

  boolean inActiveDeployment(Allocation allocation) {
    return deployment != null
        && deployment.active()
        && deployment.id().equals(allocation.intent().deployment());
  }

  void put(Deployment next) {
    if (!next.equals(deployment)) {
      deployment = next;
      changedDeployments.put(next.id(), next);
      edits++;
    }
  }

  /** The allocations that pass a test, as they stand now. */
  List<Allocation> allocations(Predicate<Allocation> test) {
    List<Allocation> passing = new ArrayList<>();
    for (Allocation each : allocations.values()) {
      if (test.test(each)) {
        passing.add(each);
      }
    }
    return passing;
  }

  /** The holders of a group's slots in one role, by slot. */
  List<Allocation> holders(String group, Role role) {
    return holders.computeIfAbsent(
        List.of(group, role),
        _ ->
            allocations(each ->
                    each.holdsSlot() && each.intent().role() == role && each.group().equals(group))
                .stream()
                .sorted(Slots.IN_ORDER)
                .toList());
  }

  /** The holders that make up a group's count. A system job's canaries are among them. */
  List<Allocation> instances(String group) {
    List<Allocation> regulars = holders(group, Role.REGULAR);
    return type().runsOnEveryNode()
        ? Stream.concat(holders(group, Role.CANARY).stream(), regulars.stream()).toList()
        : regulars;
  }

  Optional<Allocation> allocation(UUID id) {
    return Optional.ofNullable(allocations.get(id));
  }

  Allocation put(Allocation allocation, Intent intent) {
    return intent.equals(allocation.intent()) ? allocation : add(allocation.withIntent(intent));
  }

  /** Whether this decision placed it. */
  boolean isNew(Allocation allocation) {
    return placed.contains(allocation.id());
  }

  Allocation add(Allocation allocation) {
    if (allocations.put(allocation.id(), allocation) == null) {
      placed.add(allocation.id());
    }
    changedAllocations.put(allocation.id(), allocation);
    holders.clear();
    edits++;
    return allocation;
  }

  void record(Action action) {
    actions.add(action);
  }

  /** Whether a moment has come. If not, the job is woken then. */
  boolean reached(Instant moment) {
    if (moment.isAfter(now())) {
      wakeAt(moment);
      return false;
    }
    return true;
  }

  /** As {@link #reached}, but allows all of {@code span} after health could be seen again. */
  boolean overdue(Instant deadline, Duration span) {
    return reached(Times.latest(deadline, context.watchingSince().plus(span)));
  }

  void wakeAt(Instant moment) {
    if (wakeUp == null || moment.isBefore(wakeUp)) {
      wakeUp = moment;
    }
  }

  /** Forgets the wake-up, which the last pass alone decides, and gives the edits so far. */
  long beginPass() {
    context.checkpoint().run();
    wakeUp = null;
    return edits;
  }

  long edits() {
    return edits;
  }

  /**
   * Only an {@code evaluation} restates why the same instances wait, so that the same job still
   * changes nothing.
   */
  Outcome outcome(
      Map<String, Outcome.Unplaced> unplaced, List<TurnWait> waits, boolean evaluation) {
    Map<String, Integer> queued = new TreeMap<>();
    Map<String, String> queuedFor = new TreeMap<>();
    unplaced.forEach((group, waiting) -> {
      queued.put(group, waiting.count());
      queuedFor.put(group, waiting.cause());
    });
    JobMemory earlier =
        evaluation || before == null || !changedVersions.isEmpty() ? null : before.memory();
    var memory =
        new JobMemory(
            promoted,
            List.copyOf(stableVersions),
            halted,
            List.copyOf(scaled),
            queued,
            earlier != null && earlier.queued().equals(queued) ? earlier.queuedFor() : queuedFor,
            waits,
            calledOff,
            preemptions);
    var after =
        new JobState(key, current, versions, deployment, List.copyOf(allocations.values()), memory);
    boolean changed =
        before == null
            || !changedVersions.isEmpty()
            || !changedDeployments.isEmpty()
            || !changedAllocations.isEmpty()
            || !memory.equals(before.memory());
    return new Outcome(
        after,
        List.copyOf(changedVersions.values()),
        List.copyOf(changedDeployments.values()),
        List.copyOf(changedAllocations.values()),
        actions,
        unplaced,
        wakeUp,
        changed);
  }
}

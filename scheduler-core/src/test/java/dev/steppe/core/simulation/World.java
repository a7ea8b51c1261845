package dev.steppe.core.simulation;

import static java.util.Objects.requireNonNull;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeDevice;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Preemption;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.DecisionContext;
import dev.steppe.core.schedule.Drains;
import dev.steppe.core.schedule.OtherJobs;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.JobType;
import dev.steppe.jobspec.job.TaskGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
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
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster in memory, with a clock of its own. It plays the server, and like the server it calls
 * the scheduler only when there is cause and loads only the versions that were asked for, so that a
 * missed wake-up or a forgotten version shows.
 */
public final class World {

  public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private static final int MAX_ROUNDS = 1_000;
  private static final Map<String, String> ATTRIBUTES = new HashMap<>(NodeFeatures.announced());

  static {
    ATTRIBUTES.putAll(Map.of("kernel.name", "linux", "consul.version", "1.7.3"));
  }

  private final Decider decider;
  private final Agents agents = new Agents();
  private final Storage storage = new Storage();
  private final Map<UUID, Node> nodes = new LinkedHashMap<>();
  private final Map<String, JobState> jobs = new TreeMap<>();
  private final Map<String, TreeMap<Long, JobVersion>> versions = new HashMap<>();
  private final Map<String, Instant> wakeUps = new HashMap<>();
  private final TreeSet<String> toEvaluate = new TreeSet<>();
  private final List<Consumer<Decision>> observers = new ArrayList<>();
  private Instant now = START;
  private Instant watchingSince = START;
  private @Nullable Instant agentsDue;
  private boolean preemption;
  private long lastId;

  public World(Decider decider) {
    this.decider = decider;
  }

  /** Calls {@code observer} after each decision has been stored. */
  public void observe(Consumer<Decision> observer) {
    observers.add(observer);
  }

  public Agents agents() {
    return agents;
  }

  public Storage storage() {
    return storage;
  }

  public Instant now() {
    return now;
  }

  public DecisionContext context() {
    // Scattered like real IDs, so that nothing can rely on their order.
    return new DecisionContext(
            now, watchingSince, () -> new UUID(++lastId * 0x9E3779B97F4A7C15L, lastId))
        .withOthers(others());
  }

  /** Lets every type of job preempt, or none. */
  public void setPreemption(boolean on) {
    preemption = on;
    wakeJobsThatWaitForRoom();
  }

  boolean preemptionIsOn() {
    return preemption;
  }

  private OtherJobs others() {
    return !preemption
        ? OtherJobs.UNSEEN
        : new OtherJobs(
            Set.of(JobType.values()),
            jobs.values().stream().flatMap(job -> job.memory().preemptions().stream()).toList(),
            key -> job(key.id()).map(job -> job.current().job().priority()),
            key -> job(key.id()));
  }

  public Fleet fleet() {
    return Fleet.of(nodes.values(), allocations()).with(storage.catalog());
  }

  public List<Node> nodes() {
    return List.copyOf(nodes.values());
  }

  public Node node(UUID id) {
    return requireNonNull(nodes.get(id));
  }

  public Collection<JobState> jobs() {
    return List.copyOf(jobs.values());
  }

  public Optional<JobState> job(String id) {
    return Optional.ofNullable(jobs.get(id));
  }

  /** Every version that a job has had, oldest first. */
  public List<JobVersion> versions(String job) {
    return List.copyOf(requireNonNull(versions.get(job)).values());
  }

  public List<Allocation> allocations() {
    return jobs.values().stream().flatMap(job -> job.allocations().stream()).toList();
  }

  /** An allocation's group, as the version that it should run defines it. */
  public TaskGroup groupOf(Allocation allocation) {
    Map<Long, JobVersion> history = requireNonNull(versions.get(allocation.job().id()));
    JobVersion version = requireNonNull(history.get(allocation.intent().version()));
    return version.expanded().group(allocation.group()).orElseThrow();
  }

  public Node addNode(String datacenter, long memoryMb) {
    int number = nodes.size() + 1;
    var profile =
        new NodeProfile(
            "node%02d".formatted(number),
            datacenter,
            "default",
            "",
            "10.0.0." + number,
            "http://127.0.0.1:8500",
            ATTRIBUTES,
            Map.of(),
            Map.of("raw_exec", new NodeProfile.Driver(true, "Healthy")),
            new NodeProfile.Capacity(
                1_000_000, 64, memoryMb, 10_000_000, 20_000, 32_000, devices(memoryMb)));
    Node node =
        new Node(new UUID(0, number), Storage.equip(profile), Node.Status.READY, now, true, null);
    put(node);
    return node;
  }

  /** One for every 500 MB, of which every other is a large one. */
  private static List<NodeDevice> devices(long memoryMb) {
    return IntStream.range(0, (int) Math.min(8, memoryMb / 500))
        .mapToObj(n ->
            new NodeDevice(
                "gpu" + n,
                "acme",
                "gpu",
                n % 2 == 0 ? "small" : "large",
                Map.of("memory", n % 2 == 0 ? "4096 MiB" : "16384 MiB"),
                List.of()))
        .toList();
  }

  /** Stores a node, as the server does on a heartbeat's absence or an operator's order. */
  public void put(Node node) {
    nodes.put(node.id(), node);
    toEvaluate.addAll(jobs.keySet());
  }

  /** Stores what a node said about an allocation. */
  public void report(Allocation allocation) {
    JobState job = job(allocation.job().id()).orElseThrow();
    report(
        job,
        job.allocations().stream()
            .map(each -> each.id().equals(allocation.id()) ? allocation : each)
            .toList());
  }

  /** Decides and stores. Nodes do nothing about it until the next {@link #settle}. */
  public Outcome decide(String job, Command command) {
    JobState before = jobs.get(job);
    Fleet fleet = fleet();
    DecisionContext context = context();
    Outcome outcome = decider.decide(before, command, fleet, context);
    store(job, outcome);
    Decision decision = new Decision(before, command, fleet, context, outcome);
    observers.forEach(observer -> observer.accept(decision));
    return outcome;
  }

  /** Lets the nodes and the scheduler answer each other until neither has more to say now. */
  public void settle() {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      runAgents();
      advanceDrains();
      wakeUps.forEach((job, at) -> {
        if (!at.isAfter(now)) {
          toEvaluate.add(job);
        }
      });
      if (toEvaluate.isEmpty()) {
        return;
      }
      List<String> due = List.copyOf(toEvaluate);
      toEvaluate.clear();
      due.forEach(job -> decide(job, new Command.Evaluate(false)));
    }
    throw new AssertionError("The cluster does not come to rest at " + now);
  }

  /** Lets time pass, stopping at each moment at which something is due. */
  public void advance(Duration span) {
    Instant end = now.plus(span);
    settle();
    while (now.isBefore(end)) {
      now = nextDue().filter(due -> due.isBefore(end)).orElse(end);
      settle();
    }
  }

  /** The clock leaps, as after a pause of the process, and all that was due meanwhile is late. */
  public void jump(Duration span) {
    now = now.plus(span);
    settle();
  }

  /** The servers are away for a while, and know it when they return. */
  public void outage(Duration span) {
    now = now.plus(span);
    watchingSince = now;
    toEvaluate.addAll(jobs.keySet());
    settle();
  }

  /** The next moment at which the scheduler or a node has something to do. */
  public Optional<Instant> nextDue() {
    return Stream.concat(wakeUps.values().stream(), Stream.ofNullable(agentsDue))
        .min(Comparator.naturalOrder());
  }

  public void collectGarbage() {
    jobs.replaceAll((_, job) ->
        job.withAllocations(
            job.allocations().stream()
                .filter(each ->
                    !each.collectible()
                        || job.allocations().stream()
                            .anyMatch(other ->
                                other.withheld() && other.intent().awaits().contains(each.id())))
                .toList()
                .reversed()));
  }

  /** Forgets a job, whose processes are taken to be gone. */
  public void purge(String job) {
    jobs.remove(job);
    versions.remove(job);
    wakeUps.remove(job);
    toEvaluate.remove(job);
  }

  /** Writes only what the outcome says has changed, as the server does. */
  private void store(String job, Outcome outcome) {
    JobState before = jobs.get(job);
    JobState after = outcome.state();
    TreeMap<Long, JobVersion> history = versions.computeIfAbsent(job, _ -> new TreeMap<>());
    outcome.versions().forEach(version -> history.put(version.number(), version));
    Map<Long, JobVersion> loaded = new HashMap<>();
    after.versionsNeeded().forEach(n -> loaded.put(n, requireNonNull(history.get(n))));
    Map<UUID, Allocation> allocations = new LinkedHashMap<>();
    Deployment deployment = null;
    if (before != null) {
      before.allocations().forEach(each -> allocations.put(each.id(), each));
      deployment = before.deployment();
    }
    outcome.allocations().stream()
        .filter(each -> !allocations.containsKey(each.id()))
        .forEach(each -> storage.placed(each, node(each.node())));
    outcome.allocations().forEach(each -> allocations.put(each.id(), each));
    jobs.put(
        job,
        new JobState(
            after.key(),
            history.lastEntry().getValue(),
            loaded,
            outcome.deployments().isEmpty() ? deployment : outcome.deployments().getLast(),
            List.copyOf(allocations.values()),
            after.memory()));
    wakeUps.compute(job, (_, _) -> outcome.wakeUp());
    List<Preemption> earlier = before == null ? List.of() : before.memory().preemptions();
    boolean preemptsOthers = !earlier.equals(after.memory().preemptions());
    if (preemptsOthers) {
      Stream.concat(earlier.stream(), after.memory().preemptions().stream())
          .flatMap(each -> each.victims().stream())
          .map(victim -> victim.job().id())
          .filter(jobs::containsKey)
          .forEach(toEvaluate::add);
    }
    // The server looks every few seconds for a budget or a priority that has changed.
    if (!outcome.allocations().isEmpty() || preemptsOthers || (preemption && outcome.changed())) {
      wakeJobsThatWaitForRoom();
    }
  }

  private void runAgents() {
    boolean anyExited;
    do {
      anyExited = false;
      Set<UUID> alive = new HashSet<>();
      allocations().stream().filter(World::hasNotEnded).forEach(each -> alive.add(each.id()));
      for (JobState job : jobs()) {
        List<Allocation> next = job.allocations().stream().map(each -> tend(each, alive)).toList();
        if (!next.equals(job.allocations())) {
          anyExited |= next.stream().anyMatch(a -> alive.contains(a.id()) && !hasNotEnded(a));
          report(job, next);
        }
      }
      agentsDue = agents.takeNextDue();
    } while (anyExited);
  }

  private Allocation tend(Allocation allocation, Set<UUID> alive) {
    if (!hasNotEnded(allocation)
        || allocation.withheld()
        || (allocation.live() && Storage.mustWait(allocation, this::allocations))
        || node(allocation.node()).status() == Node.Status.DOWN) {
      return allocation;
    }
    return allocation.live()
        ? agents.tend(allocation, groupOf(allocation), id -> !alive.contains(id), now)
        : agents.stop(allocation, now);
  }

  private static boolean hasNotEnded(Allocation allocation) {
    return !allocation.report().status().ended();
  }

  private void report(JobState job, List<Allocation> allocations) {
    jobs.put(job.key().id(), job.withAllocations(allocations));
    toEvaluate.add(job.key().id());
    wakeJobsThatWaitForRoom();
  }

  private void wakeJobsThatWaitForRoom() {
    jobs.forEach((id, job) -> {
      if (!job.memory().queued().isEmpty()) {
        toEvaluate.add(id);
      }
    });
  }

  private void advanceDrains() {
    for (Node node : nodes()) {
      Node.Drain drain = node.drain();
      if (drain != null) {
        List<Allocation> onNode =
            allocations().stream().filter(each -> each.node().equals(node.id())).toList();
        Node.Drain next = Drains.advance(drain, onNode, this::typeOf).orElse(null);
        if (!drain.equals(next)) {
          put(node.withDrain(next));
        }
      }
    }
  }

  private JobType typeOf(Allocation allocation) {
    return job(allocation.job().id()).orElseThrow().current().job().type();
  }
}

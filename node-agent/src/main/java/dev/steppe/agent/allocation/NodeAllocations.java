package dev.steppe.agent.allocation;

import static java.util.stream.Collectors.toSet;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.agent.storage.DataFolder;
import dev.steppe.agent.storage.DiskSpace;
import dev.steppe.agent.supervision.Progress;
import dev.steppe.agent.supervision.StopReason;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Disconnect;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.protocol.Assignment;
import dev.steppe.wire.protocol.Inventory;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the allocations that a node holds, from their arrival to the removal of their folders. */
public final class NodeAllocations {
  private static final Logger log = LoggerFactory.getLogger(NodeAllocations.class);
  private static final Duration KILL_WAIT = Duration.ofSeconds(5);

  private final DataFolder data;
  private final NodeContext context;
  private final Threads threads;
  private final StateStore store;
  private final Map<UUID, AllocationRunner> runners = new ConcurrentHashMap<>();
  private final OtherAllocations others = new AllRunners();
  private final FinishedFolders finished = new FinishedFolders(runners);

  /** Those whose folder could not be removed, which is logged once. */
  private final Set<UUID> stuck = ConcurrentHashMap.newKeySet();

  private boolean suspended;
  private volatile boolean eligible = true;

  public NodeAllocations(DataFolder data, NodeContext context, Threads threads) throws IOException {
    this.data = data;
    this.context = context;
    this.threads = threads;
    this.store = new StateStore(data);
  }

  /** Adopts what an earlier agent left, without waiting for a server. */
  public synchronized void resume() throws IOException {
    for (AllocationRecord record : store.allocations()) {
      store.job(record.assignment().job()).ifPresent(job -> add(record, job));
    }
    runners.values().forEach(AllocationRunner::resume);
  }

  /** The cluster whose allocations are still running here, if any are. */
  public Optional<UUID> cluster() {
    return live().stream().map(runner -> runner.record().cluster()).findAny();
  }

  public Set<String> consulServiceNames() {
    return live().stream()
        .flatMap(runner -> runner.declaredServices().stream())
        .filter(ServiceInstance::inConsul)
        .map(ServiceInstance::name)
        .collect(toSet());
  }

  public Work.Request request(long index) {
    Set<UUID> unended = live().stream().map(r -> r.record().assignment().id()).collect(toSet());
    return new Work.Request(index, store.jobs(), runners.keySet(), unended);
  }

  public synchronized void apply(UUID cluster, Work work) throws IOException {
    eligible = !work.ineligible();
    work.jobs().forEach(this::add);
    List<Runnable> assignments = new ArrayList<>();
    // All are known before any starts, so that each finds those that it must wait for.
    for (Assignment assignment : work.assignments()) {
      Job job = store.job(assignment.job()).orElse(null);
      if (job == null) {
        assignments.add(() -> assignUnreadable(assignment));
        continue;
      }
      AllocationRunner runner =
          find(assignment.id()).orElseGet(() -> receive(cluster, assignment, job));
      assignments.add(() -> runner.assign(assignment, job));
    }
    work.gone().forEach(id -> find(id).ifPresent(AllocationRunner::markGone));
    assignments.forEach(NodeAllocations::isolated);
    store.keepOnlyJobs(
        runners.values().stream().map(r -> r.record().assignment().job()).collect(toSet()));
  }

  public Inventory inventory() {
    return new Inventory(
        runners.values().stream()
            .map(AllocationRunner::record)
            .map(held ->
                new Inventory.Entry(held.assignment(), held.report(), held.goneSince() != null))
            .toList());
  }

  public Optional<Job> job(JobRef ref) {
    return store.job(ref);
  }

  public void delivered(Map<UUID, Report> reports) {
    reports.forEach(
        (id, report) -> find(id).ifPresent(runner -> runner.delivered(report.sequence())));
  }

  /** Restarts the tasks that have waited too long for a turn, while no server answers. */
  public void restartUnattended(Duration silence, Duration patience) {
    if (silence.compareTo(patience) > 0) {
      live().forEach(runner -> runner.restartUnattended(silence, patience));
    }
  }

  /** Stops the groups that may not run on when no server has answered for that long. */
  public void enforceDisconnect(Duration silence) {
    for (AllocationRunner runner : live()) {
      Disconnect disconnect = runner.group().disconnect();
      Duration limit = disconnect == null ? Duration.ZERO : disconnect.stopOnClientAfter();
      if (limit.isPositive() && silence.compareTo(limit) > 0) {
        runner.end(StopReason.CUT_OFF);
      }
    }
  }

  /** Removes the ended allocations that the servers forgot at least that long ago. */
  public void removeGone(Duration grace) {
    Instant latest = context.clock().instant().minus(grace);
    runners.forEach((id, runner) -> {
      Instant goneSince = runner.record().goneSince();
      if (runner.occupiesNode()) {
        runner.releaseIfIdle();
      } else if (runner.hasEnded()
          && goneSince != null
          && !goneSince.isAfter(latest)
          && !finished.awaited().contains(runner)) {
        remove(id, runner);
      }
    });
  }

  /**
   * Removes the folders of finished allocations that are that old, and younger ones while the disk
   * is low. Their records stay, so that they are not taken for new.
   */
  public void makeRoom(Duration keep, DiskSpace disk) {
    Instant old = context.clock().instant().minus(keep);
    finished.spare(old).forEach(runner -> removeFolder(runner, "it is old"));
    if (disk.isLow()) {
      finished.spare(Instant.MAX).stream()
          .takeWhile(_ -> disk.isLow())
          .forEach(runner -> removeFolder(runner, "the disk is low"));
    }
    store.catchUp();
  }

  public long count(Report.Status status) {
    return runners.values().stream()
        .filter(runner -> runner.record().report().status() == status)
        .count();
  }

  public NodeProfile node() {
    return context.node().get().profile();
  }

  /** The folder that holds the allocations' own. */
  public Path folder() {
    return data.allocations();
  }

  /** Whether the node takes new work, as the servers last said. */
  public boolean isEligible() {
    return eligible;
  }

  public List<AllocationControl> controls() {
    return runners.values().stream().map(AllocationControl::new).toList();
  }

  public Optional<AllocationControl> control(UUID id) {
    return find(id).map(AllocationControl::new);
  }

  /** Stops every task so that the next agent starts it again, and kills what outlasts the limit. */
  public void suspend(Duration limit) throws InterruptedException {
    suspend(limit, _ -> true);
  }

  /** As {@link #suspend}, but leaves CSI plugins running, to unmount what the others have used. */
  public void suspendAllButPlugins(Duration limit) throws InterruptedException {
    suspend(
        limit,
        runner -> runner.group().tasks().stream().allMatch(task -> task.csiPlugin() == null));
  }

  private void suspend(Duration limit, Predicate<AllocationRunner> chosen)
      throws InterruptedException {
    synchronized (this) {
      suspended = true;
      live().stream().filter(chosen).forEach(AllocationRunner::suspend);
    }
    Timeouts.poll(limit, () -> isVacant(chosen));
    if (!isVacant(chosen)) {
      log.warn("Killing the tasks that have not stopped within {} s", limit.toSeconds());
      live().stream().filter(chosen).forEach(AllocationRunner::killAll);
      Timeouts.poll(KILL_WAIT, () -> isVacant(chosen));
    }
  }

  /** Whether the node holds the allocation, and it has not ended. */
  public boolean isLive(UUID id) {
    return find(id).filter(runner -> !runner.hasEnded()).isPresent();
  }

  public boolean hasProcesses(UUID id) {
    return find(id).filter(runner -> runner.record().progress().hasProcesses()).isPresent();
  }

  /** Lets go of the tasks, which keep running. */
  public synchronized void close() {
    suspended = true;
    runners.values().forEach(AllocationRunner::close);
  }

  private boolean isVacant(Predicate<AllocationRunner> chosen) {
    return runners.values().stream().filter(chosen).noneMatch(AllocationRunner::occupiesNode);
  }

  private void add(Work.Sent sent) {
    try {
      store.add(sent.read());
    } catch (DiagnosticsException e) {
      log.error(
          "This agent cannot read the job {}, and must be upgraded: {}",
          sent.ref(),
          e.getMessage());
    }
  }

  /**
   * What runs carries on as it is, and can be stopped. What never started fails, to go elsewhere.
   */
  private void assignUnreadable(Assignment assignment) {
    AllocationRunner runner = runners.get(assignment.id());
    if (runner != null) {
      JobRef held = runner.record().assignment().job();
      runner.assign(Copy.with(assignment, Assignment::job, held), store.job(held).orElseThrow());
    } else if (assignment.reportedSequence() == 0) {
      context
          .reports()
          .accept(assignment.id(), new Report(1, Report.Status.FAILED, -1, Map.of(), Map.of()));
    }
  }

  private AllocationRunner receive(UUID cluster, Assignment assignment, Job job) {
    Progress progress =
        Progress.received(job.group(assignment.group()).orElseThrow(), context.clock().instant());
    if (assignment.reportedSequence() > 0) {
      // It was here before and may have run, or still be running. Starting it could run it twice.
      progress = progress.end(StopReason.STATE_LOST);
    }
    AllocationRunner runner =
        add(new AllocationRecord(cluster, assignment, progress, Report.NONE, null), job);
    if (suspended) {
      runner.suspend();
    }
    return runner;
  }

  private AllocationRunner add(AllocationRecord record, Job job) {
    UUID id = record.assignment().id();
    var folder = new AllocationFolder(data.allocations().resolve(id.toString()));
    var runner = new AllocationRunner(record, job, context, store, folder, threads, others);
    runners.put(id, runner);
    return runner;
  }

  private void remove(UUID id, AllocationRunner runner) {
    runner.close();
    runners.remove(id);
    stuck.remove(id);
    try {
      runner.folder().remove();
      store.remove(id);
    } catch (IOException e) {
      log.warn("Cannot remove allocation {}; the next start tries again: {}", id, e.toString());
    }
  }

  private void removeFolder(AllocationRunner runner, String why) {
    UUID id = runner.record().assignment().id();
    try {
      runner.folder().remove();
      log.info("Removed the folder of finished allocation {}, since {}", id, why);
    } catch (IOException e) {
      if (stuck.add(id)) {
        log.warn("Cannot remove the folder of allocation {}: {}", id, e.toString());
      }
    }
  }

  private Optional<AllocationRunner> find(UUID id) {
    return Optional.ofNullable(runners.get(id));
  }

  private List<AllocationRunner> live() {
    return runners.values().stream().filter(runner -> !runner.hasEnded()).toList();
  }

  /** A fault in one allocation must not hold up the others. */
  private static void isolated(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      log.error("Cannot apply an assignment", e);
    }
  }

  private final class AllRunners implements OtherAllocations {
    /**
     * The servers give away the ports, devices and volumes of a lost allocation, so those are
     * checked here as well.
     */
    @Override
    public boolean block(Assignment waiting, TaskGroup group) {
      if (group.ephemeralDisk().isHandedOn()
          && !predecessors(waiting).stream().allMatch(AllocationRunner::hasEnded)) {
        return true;
      }
      return runners.values().stream()
          .anyMatch(runner -> {
            Assignment other = runner.record().assignment();
            return !other.id().equals(waiting.id())
                && ((!runner.hasEnded() && waiting.startAfter().contains(other.id()))
                    || (runner.occupiesNode()
                        && (sharePort(other.grant(), waiting.grant())
                            || !Collections.disjoint(
                                other.grant().devices(), waiting.grant().devices())
                            || other.grant().excludes(waiting.grant(), true)
                            || mayHoldAddressOf(runner, group))));
          });
    }

    @Override
    public Optional<Path> folderBefore(Assignment assignment) {
      return predecessors(assignment).stream()
          .filter(AllocationRunner::holdsDisk)
          .map(runner -> runner.folder().root())
          .findFirst();
    }

    /** An allocation gives its address back only after it has ended. */
    private boolean mayHoldAddressOf(AllocationRunner other, TaskGroup group) {
      return group.fixesItsAddress()
          && (other.hasEnded() || other.record().assignment().stop())
          && other.group().cniNetwork().equals(group.cniNetwork());
    }

    /** Latest first, as far back as they were on this node. */
    private List<AllocationRunner> predecessors(Assignment assignment) {
      List<AllocationRunner> found = new ArrayList<>();
      Optional.ofNullable(assignment.previous())
          .flatMap(NodeAllocations.this::find)
          .ifPresent(runner -> {
            found.add(runner);
            found.addAll(predecessors(runner.record().assignment()));
          });
      return found;
    }

    @Override
    public void oneEnded() {
      threads.execute(() -> live().forEach(AllocationRunner::stepIfWaiting));
    }

    private static boolean sharePort(Grant one, Grant other) {
      return one.ports().stream()
          .anyMatch(port -> other.ports().stream().anyMatch(held -> held.value() == port.value()));
    }
  }
}

package dev.steppe.agent.allocation;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.agent.probe.Probes;
import dev.steppe.agent.supervision.Exit;
import dev.steppe.agent.supervision.PendingRestarts;
import dev.steppe.agent.supervision.Progress;
import dev.steppe.agent.supervision.StopReason;
import dev.steppe.agent.supervision.Supervision;
import dev.steppe.agent.supervision.TaskProgress;
import dev.steppe.agent.supervision.TaskProgress.Stage;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.environment.Environment;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.core.service.ServiceVariables;
import dev.steppe.core.service.Services;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.protocol.Assignment;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one allocation. Whatever happens is recorded, and followed by one {@link #step}: decide,
 * save, report, and only then act. So a later agent always finds a record of what was begun.
 */
final class AllocationRunner implements TaskRunner.Observer, Probes.Owner {
  private static final Logger log = LoggerFactory.getLogger(AllocationRunner.class);

  private static final int STAGGERED_STEPS = 10;

  private final NodeContext context;
  private final StateStore store;
  private final OtherAllocations others;
  private final AllocationFolder folder;
  private final AllocationResources resources;
  private final TaskProcesses processes;
  private final Threads threads;
  private final Probes probes;
  private final Reporter reporter;

  private volatile AllocationRecord record;
  private volatile Job job;
  private Assignment assignment;
  private Progress progress;
  private @Nullable Instant goneSince;
  private long deliveredSequence;
  private Future<?> wakeUp = CompletableFuture.completedFuture(null);
  private boolean confirmed;
  private boolean closing;
  private boolean closed;

  AllocationRunner(
      AllocationRecord record,
      Job job,
      NodeContext context,
      StateStore store,
      AllocationFolder folder,
      Threads threads,
      OtherAllocations others) {
    this.record = record;
    this.job = job;
    this.assignment = record.assignment();
    this.progress = record.progress();
    this.goneSince = record.goneSince();
    this.reporter = new Reporter(record.report());
    this.context = context;
    this.store = store;
    this.folder = folder;
    this.others = others;
    this.resources =
        new AllocationResources(
            context,
            folder,
            store.folderOf(assignment.id()),
            assignment.previous() != null,
            () -> others.folderBefore(record.assignment()));
    this.processes =
        new TaskProcesses(new LaunchFactory(context, store, folder, resources), threads, this);
    this.threads = threads;
    this.probes =
        new Probes(this, context.consul(), threads, context.clock(), record.report().checks());
  }

  /** As last decided. Reading it never waits. */
  AllocationRecord record() {
    return record;
  }

  TaskGroup group() {
    return job.group(record.assignment().group()).orElseThrow();
  }

  AllocationFolder folder() {
    return folder;
  }

  boolean hasEnded() {
    return record.report().status().ended();
  }

  /** Whether it has taken over a sticky disk, or found that there is none. */
  boolean hasInherited() {
    return resources.hasInherited();
  }

  /** Whether its folder has the slot's data. One that ended before it took that over has none. */
  boolean holdsDisk() {
    return Files.exists(folder.root()) && (hasInherited() || !group().ephemeralDisk().isHandedOn());
  }

  /** Whether it has processes, or has yet to give back what was set up for them. */
  boolean occupiesNode() {
    return record.progress().hasProcesses() || resources.inUse();
  }

  /** Carries on from a record that an earlier agent saved. */
  synchronized void resume() {
    for (Task task : group().tasks()) {
      Stage stage = progress.task(task.name()).stage();
      if (stage.hasProcess()) {
        processes.adopt(run(task.name()));
      }
      if (stage == Stage.KILLED) {
        processes.kill(task.name());
      }
    }
    context.reports().accept(assignment.id(), record.report());
    step();
  }

  synchronized void assign(Assignment next, Job nextJob) {
    if (confirmed && goneSince == null && next.equals(assignment)) {
      return;
    }
    boolean newVersion = !next.job().equals(assignment.job());
    assignment = next;
    job = nextJob;
    goneSince = null;
    confirmed = true;
    if (newVersion) {
      group().tasks().forEach(processes::limitLogs);
    }
    if (next.reportedSequence() < deliveredSequence) {
      // Most likely the answer crossed a report; but the database may have been restored.
      context.reports().accept(next.id(), record.report());
    }
    step();
  }

  synchronized void markGone() {
    if (goneSince == null) {
      goneSince = now();
      end(StopReason.STOPPED);
    }
  }

  synchronized void end(StopReason reason) {
    progress = progress.end(reason);
    step();
  }

  synchronized void delivered(long sequence) {
    deliveredSequence = Math.max(deliveredSequence, sequence);
    if (progress.has(Stage.LEAVING)) {
      step();
    }
  }

  synchronized void stepIfWaiting() {
    if (progress.has(Stage.WAITING)) {
      step();
    }
  }

  synchronized void restart(List<Task> tasks) {
    tasks.forEach(task -> progress = progress.restartRequested(task, now()));
    step();
  }

  /** Goes without a turn, once neither a turn nor a server has been heard of for long enough. */
  synchronized void restartUnattended(Duration silence, Duration patience) {
    PendingRestarts pending = progress.restarts();
    // Instances of one group go at different times, though none knows of the others.
    int place =
        Math.floorMod(
            job.type().runsOnEveryNode() ? assignment.id().hashCode() : assignment.slot(),
            STAGGERED_STEPS);
    Duration limit = patience.plus(patience.multipliedBy(place).dividedBy(STAGGERED_STEPS));
    if (!pending.sources().isEmpty()
        && silence.compareTo(limit) > 0
        && pending.since().plus(limit).isBefore(now())) {
      progress =
          progress.restartPending(
              "A template changed, and no server answers to give it a turn", now());
      step();
    }
  }

  synchronized void signal(List<Task> tasks, Signal signal) {
    for (Task task : tasks) {
      progress = progress.signalled(task.name(), signal.name(), now());
      processes.signal(task.name(), signal);
    }
    step();
  }

  /** Stops the tasks in such a way that the next agent starts them again. */
  synchronized void suspend() {
    closing = true;
    step();
  }

  void killAll() {
    group().tasks().forEach(task -> processes.kill(task.name()));
  }

  /** From now on nothing is saved or started. */
  synchronized void close() {
    closed = true;
  }

  @Override
  public synchronized List<ServiceInstance> declaredServices() {
    return Services.of(record.cluster(), job, allocation(), context.node().get());
  }

  @Override
  public synchronized void started(String task, Optional<String> address) {
    address.ifPresent(found -> reporter.foundAddress(task, found));
    if (progress.task(task).stage() == Stage.STARTING) {
      progress = progress.started(task, now());
      step();
    }
  }

  @Override
  public synchronized void ended(String task, Exit exit, String output) {
    progress = progress.ended(job, group().task(task).orElseThrow(), exit, output, now());
    step();
  }

  @Override
  public synchronized void record(TaskRun run, TaskRunner.Change change) {
    TaskProgress task = progress.task(run.taskName());
    if (task.run() == run.number() && task.stage().hasProcess()) {
      Progress before = progress;
      progress = change.of(progress, now());
      if (!progress.equals(before)) {
        step();
      }
    }
  }

  @Override
  public String conceal(String output) {
    String concealed = output;
    for (Task task : group().tasks()) {
      Environment running =
          processes.latest(task.name()).flatMap(TaskRunner::environment).orElse(null);
      concealed = running == null ? concealed : running.conceal(concealed);
    }
    return concealed;
  }

  @Override
  public void verdictsChanged() {
    step();
  }

  @Override
  public synchronized void keepsFailing(CheckInstance check, String output, String owner) {
    Predicate<Task> affected =
        task -> owner.equals(ServiceInstance.GROUP) || task.name().equals(owner);
    for (Task task : group().tasks().stream().filter(affected).toList()) {
      progress = progress.unhealthy(task.name(), check.name(), output, now());
    }
    step();
  }

  @Override
  public Optional<ExecResult> exec(CheckTarget.Script script, Duration timeout)
      throws StartException, InterruptedException {
    return running(script.task()).check(script, timeout);
  }

  private void noteVariables(Task task) {
    if (!task.services().isEmpty()) {
      processes
          .latest(task.name())
          .flatMap(TaskRunner::environment)
          .ifPresent(running ->
              reporter.foundVariables(
                  task.name(),
                  ServiceVariables.toReport(
                      job, allocation(), context.node().get(), task, running)));
    }
  }

  private List<ServiceInstance> services() {
    return Services.registered(record.cluster(), job, allocation(), context.node().get());
  }

  private synchronized void step() {
    if (closed) {
      return;
    }
    AllocationRecord before = record;
    boolean waiting = progress.has(Stage.WAITING);
    boolean cleared = confirmed && !(waiting && others.block(assignment, group()));
    boolean reported =
        deliveredSequence >= before.report().sequence() && progress.equals(before.progress());
    Supervision.Step step =
        Supervision.next(
            progress,
            assignment,
            job,
            new Supervision.Conditions(cleared, closing, reported),
            now());
    progress = step.progress();
    group().tasks().forEach(this::noteVariables);

    Report report = reporter.next(before.report(), progress, assignment, probes.watch(services()));
    var after = new AllocationRecord(before.cluster(), assignment, progress, report, goneSince);
    if (!after.equals(before)) {
      save(after);
    }
    record = after;
    if (!report.equals(before.report())) {
      context.reports().accept(assignment.id(), report);
    }
    step.orders().forEach(this::carryOut);
    wakeUp.cancel(false);
    if (step.wakeAt() != null) {
      wakeUp = threads.after(Duration.between(now(), step.wakeAt()), this::step);
    }
    group().tasks().stream()
        .filter(task -> closing || progress.isStartUnwanted(task))
        .forEach(task -> processes.cancel(task.name()));
    if (hasEnded() && !before.report().status().ended()) {
      others.oneEnded();
    }
    releaseIfIdle();
  }

  /** Tears the set-up down once no task will need it. It is harmless to ask again. */
  synchronized void releaseIfIdle() {
    boolean idle = hasEnded() || (closing && !progress.hasProcesses());
    if (idle && !closed && resources.inUse()) {
      processes.release(
          progress.tasks().keySet().stream().map(this::run).toList(), others::oneEnded);
    }
  }

  /** A full disk must not keep tasks from being stopped, so a failure is only logged. */
  private void save(AllocationRecord next) {
    try {
      if (next.report().status().ended()) {
        folder.removeSecrets(progress.tasks().keySet());
      }
    } catch (IOException e) {
      log.warn("Cannot remove the secrets of allocation {}: {}", assignment.id(), e.toString());
    }
    store.save(next);
  }

  private void carryOut(Supervision.Order order) {
    switch (order.kind()) {
      case START -> processes.start(run(order.task()));
      case SIGNAL -> processes.askToStop(group().task(order.task()).orElseThrow());
      case KILL -> processes.kill(order.task());
    }
  }

  Optional<TaskProcess> process(String task) {
    return processes.latest(task).flatMap(TaskRunner::process);
  }

  synchronized TaskRunner running(String task) throws StartException {
    if (!progress.tasks().containsKey(task) || progress.task(task).stage() != Stage.RUNNING) {
      throw StartException.recoverable("Task \"%s\" is not running".formatted(task));
    }
    return processes.latest(task).orElseThrow();
  }

  private TaskRun run(String task) {
    return new TaskRun(job, allocation(), task, progress.task(task).run());
  }

  private Allocation allocation() {
    UUID node = context.node().get().id();
    return assignment.toAllocation(job, node, reporter.report(0, progress, assignment, Map.of()));
  }

  private Instant now() {
    return context.clock().instant();
  }
}

package dev.steppe.agent.allocation;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.NetworkNamespace;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskCommand;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.agent.hook.PrestartHook;
import dev.steppe.agent.hook.PrestartHook.Prepared;
import dev.steppe.agent.hook.TaskControl;
import dev.steppe.agent.supervision.Exit;
import dev.steppe.agent.supervision.Progress;
import dev.steppe.agent.supervision.RestartNeed;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.environment.Environment;
import dev.steppe.core.environment.References;
import dev.steppe.core.service.CheckTarget;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.driver.Signal;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one run of a task from its preparation to its exit, on a thread of its own. */
final class TaskRunner implements TaskControl {
  private static final Logger log = LoggerFactory.getLogger(TaskRunner.class);

  /** The allocation, which records what happens. */
  interface Observer {
    /** The address is the task's, if it has one other than the node's. */
    void started(String task, Optional<String> address);

    List<ServiceInstance> declaredServices();

    void ended(String task, Exit exit, String output);

    /** Records something, unless that run is over. */
    void record(TaskRun run, Change change);
  }

  interface Change {
    Progress of(Progress progress, Instant now);
  }

  interface Command {
    void on(TaskProcess process) throws IOException, InterruptedException;
  }

  private final TaskRun run;
  private final LaunchFactory launches;
  private final Threads threads;
  private final Observer observer;
  private final RunOutput output;
  private final CompletableFuture<TaskProcess> found = new CompletableFuture<>();
  private final CountDownLatch ready = new CountDownLatch(1);
  private final List<Prepared> prepared = new CopyOnWriteArrayList<>();
  private final Map<String, RestartNeed> needs = new ConcurrentSkipListMap<>();
  private volatile @Nullable Environment environment;
  private volatile UnaryOperator<String> conceal = UnaryOperator.identity();
  private @Nullable Thread preparing;
  private boolean cancelled;

  TaskRunner(TaskRun run, LaunchFactory launches, Threads threads, Observer observer) {
    this.run = run;
    this.launches = launches;
    this.threads = threads;
    this.observer = observer;
    this.output = new RunOutput(new TaskFolders(launches.folder().root(), run.taskName()));
  }

  /** Starts the run, or adopts it from an earlier agent, and returns when it has ended. */
  void follow(boolean adopt) throws InterruptedException {
    try {
      Exit exit;
      try {
        exit = outcome(adopt);
      } finally {
        ready.countDown();
        prepared.forEach(step -> step.release().run());
      }
      observer.ended(
          run.taskName(), exit, exit instanceof Exit.Code ? output.lastLines(conceal) : "");
      destroy();
    } catch (IOException | RuntimeException e) {
      log.error("Cannot clean up after task {} of {}", run.taskName(), run.allocation().id(), e);
    }
  }

  /** Gives the start up, unless the driver is already making the process. */
  synchronized void cancel() {
    if (!cancelled && preparing != null) {
      preparing.interrupt();
    }
    cancelled = true;
  }

  /** Runs once the process has been found, which after an agent's restart takes a moment. */
  void command(Command command) {
    CompletableFuture<Void> _ =
        found.thenAccept(process -> threads.start(() -> carryOut(command, process)));
  }

  Optional<TaskProcess> process() {
    return found.isDone() ? Optional.of(found.join()) : Optional.empty();
  }

  /** The run as its driver knows it, with the variables that its preparation added. */
  Launch launch() throws StartException {
    Launch launch = launches.of(run, this::note);
    for (Prepared step : prepared) {
      launch = launch.withVariables(step.variables()).withMounts(step.mounts());
    }
    return launch;
  }

  /** Empty until the run has been prepared, or picked up again. */
  Optional<Environment> environment() {
    return Optional.ofNullable(environment);
  }

  private void note(String type, String message, Map<String, String> details) {
    observer.record(
        run,
        (progress, now) ->
            progress.noted(
                run.taskName(), new TaskState.Event(now, type, conceal.apply(message), details)));
  }

  TaskCommand exec(List<String> command, boolean terminal)
      throws StartException, InterruptedException {
    ready.await();
    return launches.driver(run).exec(launch(), command, terminal);
  }

  void destroy() throws IOException, InterruptedException {
    try {
      launches.driver(run).destroy(launch());
    } catch (StartException e) {
      log.debug("Task {} could never have run here: {}", run.taskName(), e.getMessage());
    }
  }

  @Override
  public void awaitStart() throws InterruptedException {
    ready.await();
  }

  @Override
  public void restart(String reason) throws InterruptedException {
    ready.await();
    observer.record(run, (progress, now) -> progress.outdated(run.taskName(), reason, now));
  }

  @Override
  public void needsRestart(String step, RestartNeed need) throws InterruptedException {
    ready.await();
    needs.put(step, need);
    observer.record(
        run,
        (progress, now) ->
            progress.needsRestart(run.taskName(), RestartNeed.all(needs.values()), now));
  }

  @Override
  public void signal(Signal signal) throws InterruptedException {
    ready.await();
    observer.record(run, (progress, now) -> progress.signalled(run.taskName(), signal.name(), now));
    command(process -> process.signal(signal));
  }

  @Override
  public Optional<ExecResult> run(List<String> command, Duration timeout)
      throws StartException, InterruptedException {
    return ExecResult.of(exec(command, false), timeout);
  }

  Optional<ExecResult> check(CheckTarget.Script script, Duration timeout)
      throws StartException, InterruptedException {
    // Interpolated again, because only the node knows such variables as NOMAD_TASK_DIR.
    Stream<String> words = Stream.concat(Stream.of(script.command()), script.args().stream());
    return run(words.map(launch().environment()::interpolate).toList(), timeout);
  }

  @Override
  public List<ServiceInstance> services() {
    return observer.declaredServices();
  }

  @Override
  public void fail(String reason) throws InterruptedException {
    ready.await();
    observer.record(run, (progress, now) -> progress.failed(run.taskName(), reason, now));
  }

  private Exit outcome(boolean adopt) throws InterruptedException {
    Optional<TaskProcess> process;
    try {
      Optional<Exit> failure = adopt ? Optional.empty() : prepareUnlessCancelled();
      if (failure.isPresent()) {
        return failure.get();
      }
      Driver driver = launches.driver(run);
      if (!adopt) {
        output.begin();
      }
      process = adopt ? driver.adopt(launch()) : Optional.of(driver.start(launch()));
    } catch (StartException e) {
      return e.reworded(conceal).asExit();
    } catch (InvalidPathException e) {
      return new Exit.NotStarted(
          "Cannot use this path: %s. Is the agent's locale UTF-8?".formatted(e.getMessage()), true);
    } catch (RuntimeException e) {
      log.error("Cannot run task {} of {}", run.taskName(), run.allocation().id(), e);
      return new Exit.NotStarted("The agent hit an unexpected error. Its log has details.", true);
    }
    if (process.isEmpty()) {
      return new Exit.NeverRan();
    }
    found.complete(process.get());
    observer.started(run.taskName(), process.get().address().or(this::sharedAddress));
    if (adopt) {
      resume();
    }
    ready.countDown();
    return process.get().awaitExit();
  }

  private Optional<Exit> prepareUnlessCancelled() throws StartException, InterruptedException {
    try {
      Optional<Exit> failure = beginPreparing() ? prepare() : Optional.empty();
      return endPreparing() ? failure : Optional.of(new Exit.Cancelled());
    } catch (StartException | InterruptedException | RuntimeException e) {
      if (endPreparing()) {
        throw e;
      }
      return Optional.of(new Exit.Cancelled());
    }
  }

  private Optional<Exit> prepare() throws StartException, InterruptedException {
    try {
      Volumes.requireAll(run, launches.context().node().get().profile());
      setUp(false);
      requireResolved(launch());
    } catch (StartException e) {
      return Optional.of(e.reworded(conceal).asFailedSetup());
    }
    launches.driver(run).prepare(launch());
    return Optional.empty();
  }

  private static void requireResolved(Launch launch) throws StartException {
    for (String name : References.reservedIn(launch.task().config())) {
      if (launch.environment().lookup(name).isEmpty()) {
        throw StartException.permanent(
            "The task's config refers to ${%s}, which is not set here".formatted(name));
      }
    }
  }

  /** A task that runs is never given up because what surrounds it cannot be picked up again. */
  private void resume() throws InterruptedException {
    try {
      setUp(true);
    } catch (StartException | RuntimeException e) {
      log.error(
          "Cannot resume the set-up of task {} of {}", run.taskName(), run.allocation().id(), e);
    }
  }

  private Optional<String> sharedAddress() {
    return Optional.ofNullable(launches.resources().network())
        .map(NetworkNamespace::address)
        .filter(address -> !address.isEmpty());
  }

  private void setUp(boolean running) throws StartException, InterruptedException {
    launches.resources().setUp(run.job(), run.allocation(), this::note);
    Launch launch = launch();
    for (PrestartHook hook : launches.context().prestartHooks()) {
      Prepared taken = hook.prepare(launch, this, running);
      prepared.add(taken);
      launch = launch.withVariables(taken.variables());
      conceal = launch.environment()::conceal;
    }
    environment = launch.environment();
  }

  /** Says whether the start is still wanted. */
  private synchronized boolean beginPreparing() {
    preparing = Thread.currentThread();
    return !cancelled;
  }

  /** Says whether the start is still wanted, and clears the interrupt that called it off. */
  private synchronized boolean endPreparing() {
    preparing = null;
    if (cancelled) {
      boolean _ = Thread.interrupted();
    }
    return !cancelled;
  }

  private void carryOut(Command command, TaskProcess process) throws InterruptedException {
    try {
      command.on(process);
    } catch (IOException | RuntimeException e) {
      log.error("Cannot control task {} of {}", run.taskName(), run.allocation().id(), e);
    }
  }
}

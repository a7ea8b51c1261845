package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.job.Job;
import dev.steppe.core.job.Task;
import dev.steppe.core.job.TaskGroup;
import dev.steppe.core.job.driver.Signal;
import dev.steppe.core.runtime.Environment;
import dev.steppe.core.runtime.Exit;
import dev.steppe.core.service.CheckTarget;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The processes of one allocation. Each is watched by a thread, so no caller waits on a driver. */
final class TaskProcesses {
  private static final Logger log = LoggerFactory.getLogger(TaskProcesses.class);

  /** One run of a task, with the job and allocation as they are now. */
  record Run(Job job, Allocation allocation, String taskName, int number) {
    TaskGroup group() {
      return job.group(allocation.group()).orElseThrow();
    }

    Task task() {
      return group().task(taskName).orElseThrow();
    }
  }

  interface Observer {
    void started(String task);

    void ended(String task, Exit exit);
  }

  private interface Command {
    void on(TaskProcess process) throws IOException, InterruptedException;
  }

  private interface Source {
    Optional<TaskProcess> process() throws StartException, InterruptedException;
  }

  private final NodeContext context;
  private final Records records;
  private final AllocationFolder folder;
  private final Executor threads;
  private final Observer observer;
  private final Map<String, CompletableFuture<TaskProcess>> processes = new ConcurrentHashMap<>();

  TaskProcesses(
      NodeContext context,
      Records records,
      AllocationFolder folder,
      Executor threads,
      Observer observer) {
    this.context = context;
    this.records = records;
    this.folder = folder;
    this.threads = threads;
    this.observer = observer;
  }

  void start(Run run) {
    watch(
        run,
        () -> {
          folder.prepare(run.job(), run.group());
          return Optional.of(driver(run).start(launch(run)));
        });
  }

  void adopt(Run run) {
    watch(run, () -> driver(run).adopt(launch(run)));
  }

  void askToStop(Task task) {
    command(task.name(), process -> process.askToStop(task.killSignal()));
  }

  void signal(String task, Signal signal) {
    command(task, process -> process.signal(signal));
  }

  void kill(String task) {
    command(task, TaskProcess::kill);
  }

  void limitLogs(Task task) {
    command(task.name(), process -> process.limitLogs(task.logs()));
  }

  Optional<Driver.Completion> exec(Run run, CheckTarget.Script script, Duration timeout)
      throws StartException, InterruptedException {
    Launch launch = launch(run);
    // Again, because only the node knows such variables as NOMAD_TASK_DIR.
    List<String> command =
        Stream.concat(Stream.of(script.command()), script.args().stream())
            .map(launch.environment()::interpolate)
            .toList();
    return driver(run).exec(launch, command, timeout);
  }

  private void watch(Run run, Source source) {
    var found = new CompletableFuture<TaskProcess>();
    processes.put(run.taskName(), found);
    threads.execute(() -> {
      try {
        Exit exit = follow(run, source, found);
        processes.remove(run.taskName(), found);
        observer.ended(run.taskName(), exit);
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
      }
    });
  }

  private Exit follow(Run run, Source source, CompletableFuture<TaskProcess> found)
      throws InterruptedException {
    Optional<TaskProcess> process;
    try {
      process = source.process();
    } catch (StartException e) {
      return e.asExit();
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
    observer.started(run.taskName());
    return process.get().awaitExit();
  }

  /** Runs once the process has been found, which after an agent's restart takes a moment. */
  private void command(String task, Command command) {
    CompletableFuture<TaskProcess> found = processes.get(task);
    if (found != null) {
      CompletableFuture<Void> _ =
          found.thenAcceptAsync(process -> carryOut(command, task, process), threads);
    }
  }

  private void carryOut(Command command, String task, TaskProcess process) {
    try {
      command.on(process);
    } catch (IOException | RuntimeException e) {
      log.error("Cannot control task {} in {}", task, folder.root(), e);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private Launch launch(Run run) throws StartException {
    Task task = run.task();
    var folders = new TaskFolders(folder.root(), task.name());
    Node node = context.node().get();
    Map<String, String> host = driver(run).hostVariables(task, folders);
    return new Launch(
        task,
        run.number(),
        Environment.ofTask(run.job(), run.allocation(), node, task, host),
        folders,
        records.driverFolder(run.allocation().id(), task.name()));
  }

  private Driver driver(Run run) throws StartException {
    String name = run.task().driver();
    return context.drivers().stream()
        .filter(driver -> driver.name().equals(name))
        .findFirst()
        .orElseThrow(() -> StartException.permanent("This node has no driver " + name));
  }
}

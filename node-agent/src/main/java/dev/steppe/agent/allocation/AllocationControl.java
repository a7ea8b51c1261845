package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskCommand;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.agent.driver.Usage;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Task;
import dev.steppe.wire.protocol.Assignment;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What an operator may see of an allocation and do to it. */
public final class AllocationControl {

  /** The request makes no sense for this allocation. The message is for the operator. */
  public static final class RefusedException extends RuntimeException {
    RefusedException(String message) {
      super(message);
    }
  }

  private final AllocationRunner runner;

  AllocationControl(AllocationRunner runner) {
    this.runner = runner;
  }

  public Path folder() {
    return runner.folder().root();
  }

  /** Whether it had a folder, which has been removed to make room. */
  public boolean lostItsFolder() {
    return runner.hasEnded()
        && report().tasks().values().stream().anyMatch(task -> task.startedAt() != null)
        && !Files.exists(folder());
  }

  /** Whether there is anything for {@link #writeDisk} to hand on. */
  public boolean holdsDisk() {
    return runner.holdsDisk();
  }

  /** Writes what a replacement on another node takes over. Its tasks must have ended. */
  public void writeDisk(OutputStream out) throws IOException {
    DiskArchive.write(folder(), runner.folder().handedOn(runner.group()), out);
  }

  public Assignment assignment() {
    return runner.record().assignment();
  }

  public Report report() {
    return runner.record().report();
  }

  public Task task(String name) {
    return runner
        .group()
        .task(name)
        .orElseThrow(() -> new RefusedException("unknown task name \"%s\"".formatted(name)));
  }

  /** Restarts one running task, or with an empty name all that run. */
  public void restart(String task) {
    runner.restart(running(task));
  }

  /** Runs the allocation from its beginning, finished prestart and poststart tasks included. */
  public void restartAll() {
    if (runner.record().progress().ending() != null) {
      throw new RefusedException("The allocation is stopping or has ended");
    }
    runner.restart(runner.group().tasks());
  }

  /** Signals one running task, or with an empty name all that run. */
  public void signal(String task, String name) {
    Signal signal =
        Signal.named(name.isEmpty() ? Signal.SIGKILL.name() : name)
            .orElseThrow(() -> new RefusedException("unknown signal \"%s\"".formatted(name)));
    runner.signal(running(task), signal);
  }

  /** Starts a command inside a running task. */
  public TaskCommand exec(String task, List<String> command, boolean terminal)
      throws InterruptedException {
    try {
      return runner.running(task(task).name()).exec(command, terminal);
    } catch (StartException e) {
      throw new RefusedException(e.asExit().reason());
    }
  }

  /** What each task that has a process has used. */
  public Map<String, Usage> usage() throws IOException, InterruptedException {
    Map<String, Usage> usage = new TreeMap<>();
    for (Task task : runner.group().tasks()) {
      Optional<TaskProcess> process = runner.process(task.name());
      if (process.isPresent()) {
        process.get().usage().ifPresent(used -> usage.put(task.name(), used));
      }
    }
    return usage;
  }

  private List<Task> running(String name) {
    var progress = runner.record().progress();
    List<Task> running =
        (name.isEmpty() ? runner.group().tasks() : List.of(task(name)))
            .stream()
                .filter(task -> progress.task(task.name()).state().phase() == Phase.RUNNING)
                .toList();
    if (running.isEmpty()) {
      throw new RefusedException("Task not running");
    }
    return running;
  }
}

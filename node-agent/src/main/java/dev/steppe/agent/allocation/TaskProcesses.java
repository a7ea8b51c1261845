package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** The latest run of each task of one allocation. Only {@link #release} waits on a driver. */
final class TaskProcesses {
  private final LaunchFactory launches;
  private final Executor threads;
  private final TaskRunner.Observer observer;
  private final Map<String, TaskRunner> runners = new ConcurrentHashMap<>();

  TaskProcesses(LaunchFactory launches, Executor threads, TaskRunner.Observer observer) {
    this.launches = launches;
    this.threads = threads;
    this.observer = observer;
  }

  void start(Run run) {
    follow(run, false);
  }

  void adopt(Run run) {
    follow(run, true);
  }

  void callOff(String task) {
    latest(task).ifPresent(TaskRunner::callOff);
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

  Optional<TaskRunner> latest(String task) {
    return Optional.ofNullable(runners.get(task));
  }

  /** Gives back what the tasks' last runs and their allocation held on the node. */
  void release(List<Run> lastRuns) throws IOException, InterruptedException {
    for (Run run : lastRuns) {
      new TaskRunner(run, launches, threads, observer).destroy();
    }
    launches.surroundings().tearDown(lastRuns.getFirst().job(), lastRuns.getFirst().allocation());
  }

  private void follow(Run run, boolean adopt) {
    var runner = new TaskRunner(run, launches, threads, observer);
    runners.put(run.taskName(), runner);
    threads.execute(() -> runner.follow(adopt));
  }

  private void command(String task, TaskRunner.Command command) {
    latest(task).ifPresent(runner -> runner.command(command));
  }
}

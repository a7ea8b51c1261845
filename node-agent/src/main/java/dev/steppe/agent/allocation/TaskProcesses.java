package dev.steppe.agent.allocation;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest run of each task of one allocation. No method waits on a driver. */
final class TaskProcesses {
  private static final Logger log = LoggerFactory.getLogger(TaskProcesses.class);

  private final LaunchFactory launches;
  private final Threads threads;
  private final TaskRunner.Observer observer;
  private final Map<String, TaskRunner> runners = new ConcurrentHashMap<>();
  private final AtomicBoolean releasing = new AtomicBoolean();

  TaskProcesses(LaunchFactory launches, Threads threads, TaskRunner.Observer observer) {
    this.launches = launches;
    this.threads = threads;
    this.observer = observer;
  }

  void start(TaskRun run) {
    follow(run, false);
  }

  void adopt(TaskRun run) {
    follow(run, true);
  }

  void cancel(String task) {
    latest(task).ifPresent(TaskRunner::cancel);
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

  /** Gives back what the tasks' last runs and their allocation held, one attempt at a time. */
  void release(List<TaskRun> lastRuns, Runnable released) {
    if (!releasing.getAndSet(true)) {
      threads.start(() -> tearDown(lastRuns, released));
    }
  }

  private void tearDown(List<TaskRun> lastRuns, Runnable released) throws InterruptedException {
    TaskRun any = lastRuns.getFirst();
    try {
      for (TaskRun run : lastRuns) {
        new TaskRunner(run, launches, threads, observer).destroy();
      }
      launches.resources().tearDown(any.job(), any.allocation());
      released.run();
    } catch (IOException | RuntimeException e) {
      log.warn("Cannot tear down {} yet: {}", any.allocation().id(), e.toString());
    } finally {
      releasing.set(false);
    }
  }

  private void follow(TaskRun run, boolean adopt) {
    var runner = new TaskRunner(run, launches, threads, observer);
    runners.put(run.taskName(), runner);
    threads.start(() -> runner.follow(adopt));
  }

  private void command(String task, TaskRunner.Command command) {
    latest(task).ifPresent(runner -> runner.command(command));
  }
}

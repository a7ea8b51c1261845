package dev.steppe.agent.driver.process;

import dev.steppe.agent.concurrent.Timeouts;
import dev.steppe.agent.driver.TaskProcess;
import dev.steppe.agent.driver.Usage;
import dev.steppe.agent.supervision.Exit;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Logs;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task under {@code supervise.sh}, whether this agent started it or an earlier one did. */
final class SupervisedProcess implements TaskProcess {
  private static final Logger log = LoggerFactory.getLogger(SupervisedProcess.class);

  private static final Duration CHILD_POLL = Duration.ofSeconds(1);
  private static final Duration ADOPTED_POLL = Duration.ofMillis(200);
  private static final Duration BRIEF_WAIT = Duration.ofSeconds(2);
  private static final Duration LAUNCHING = Duration.ofSeconds(10);

  /** Finds the task's own program, given the process that the supervisor started. */
  interface Program {
    Optional<Long> under(long pid);
  }

  private final RunRecord record;
  private final Program program;
  private final @Nullable Process child;
  private final boolean goneWhenFound;

  private SupervisedProcess(
      RunRecord record, Program program, @Nullable Process child, boolean goneWhenFound) {
    this.record = record;
    this.program = program;
    this.child = child;
    this.goneWhenFound = goneWhenFound;
  }

  static SupervisedProcess started(RunRecord record, Process supervisor, Program program) {
    var process = new SupervisedProcess(record, program, supervisor, false);
    process.saveStartIdentity();
    return process;
  }

  static SupervisedProcess adopted(RunRecord record, Program program) throws InterruptedException {
    var process = new SupervisedProcess(record, program, null, false);
    // The supervisor may have claimed the run only an instant ago.
    Timeouts.poll(BRIEF_WAIT, () -> record.supervisor().isPresent());
    Timeouts.poll(BRIEF_WAIT, () -> record.task().isPresent() || !process.supervisorLives());
    process.saveStartIdentity();
    return process.supervisorLives() || process.livePid().isPresent()
        ? process
        : new SupervisedProcess(record, program, null, true);
  }

  @Override
  public Exit awaitExit() throws InterruptedException {
    while (!record.hasExited() && supervisorLives()) {
      if (child == null) {
        Thread.sleep(ADOPTED_POLL);
      } else {
        boolean _ = child.waitFor(CHILD_POLL);
      }
    }
    if (record.exitCode().isEmpty() && !goneWhenFound) {
      outliveSupervisor();
    }
    Optional<Long> code = record.exitCode();
    if (code.isEmpty()) {
      return goneWhenFound ? new Exit.Interrupted() : new Exit.Unknown();
    }
    // It goes once the last output is in the logs, unless a daemon still holds the pipes.
    Timeouts.poll(BRIEF_WAIT, () -> !supervisorLives());
    return Exit.Code.of(code.get().intValue());
  }

  @Override
  public void askToStop(String killSignal) throws IOException, InterruptedException {
    signal(Signal.named(killSignal).orElse(Signal.SIGINT));
  }

  @Override
  public void signal(Signal signal) throws IOException, InterruptedException {
    Optional<Long> pid = awaitProgram();
    if (pid.isPresent()) {
      HostTools.send(signal, pid.get());
    }
  }

  /** The rest of its process group is killed by whoever sees it end. */
  @Override
  public void kill() {
    livePid().flatMap(ProcessHandle::of).ifPresent(ProcessHandle::destroyForcibly);
  }

  @Override
  public void limitLogs(Logs logs) throws IOException {
    record.saveLogLimits(logs);
  }

  @Override
  public Optional<Usage> usage() {
    return livePid().flatMap(ProcessHandle::of).map(ProcessTree::usage);
  }

  /** Until the task's own program is loaded, the process still ignores what its supervisor does. */
  Optional<Long> awaitProgram() throws InterruptedException {
    Timeouts.poll(
        LAUNCHING,
        () ->
            livePid()
                .map(pid -> program.under(pid).filter(own -> !stillLaunching(own)).isPresent())
                .orElse(true));
    return livePid().flatMap(program::under);
  }

  /** Somebody killed the supervisor. The task is still ours, but its exit code is lost. */
  private void outliveSupervisor() throws InterruptedException {
    while (livePid().isPresent()) {
      Thread.sleep(ADOPTED_POLL);
    }
    Optional<Long> group = record.task();
    try {
      if (group.isPresent()) {
        HostTools.send(Signal.SIGKILL, -group.get());
      }
    } catch (IOException e) {
      log.warn("Cannot kill what is left of {}: {}", record.folder(), e.toString());
    }
  }

  /** Its command line names this very run, which no process that reuses its number would. */
  private boolean supervisorLives() {
    return child == null
        ? record.supervisor().filter(this::runsSupervisor).isPresent()
        : child.isAlive();
  }

  private boolean runsSupervisor(long pid) {
    return ProcessIdentity.commandLine(pid).endsWith(" " + record.folder());
  }

  private boolean stillLaunching(long pid) {
    String commandLine = ProcessIdentity.commandLine(pid);
    // It is blank for an instant while one program replaces another.
    return commandLine.isEmpty()
        || commandLine.endsWith(" " + record.folder())
        || ProcessIdentity.mentions(pid, Detacher.WRAPPED);
  }

  /** The task's number, as long as it is certain to be the task's. */
  private Optional<Long> livePid() {
    if (record.exitCode().isPresent()) {
      return Optional.empty();
    }
    Optional<String> saved = record.startIdentity();
    return record
        .task()
        .filter(pid ->
            saved.isEmpty() ? supervisorLives() : saved.equals(ProcessIdentity.startIdentity(pid)));
  }

  private void saveStartIdentity() {
    Optional<String> startIdentity = livePid().flatMap(ProcessIdentity::startIdentity);
    try {
      if (startIdentity.isPresent() && record.startIdentity().isEmpty()) {
        record.saveStartIdentity(startIdentity.get());
      }
    } catch (IOException e) {
      log.warn("Cannot write to {}: {}", record.folder(), e.toString());
    }
  }
}

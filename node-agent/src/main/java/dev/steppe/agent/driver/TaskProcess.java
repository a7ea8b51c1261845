package dev.steppe.agent.driver;

import dev.steppe.agent.supervision.Exit;
import dev.steppe.jobspec.driver.Signal;
import dev.steppe.jobspec.job.Logs;
import java.io.IOException;
import java.util.Optional;

/** One run of a task. Once it has ended, signalling it does nothing. */
public interface TaskProcess {

  /** Waits until it has ended, and what it started with it. */
  Exit awaitExit() throws InterruptedException;

  /** Asks it to stop with the task's {@code kill_signal}; if that is empty, the driver's own. */
  void askToStop(String killSignal) throws IOException, InterruptedException;

  void signal(Signal signal) throws IOException, InterruptedException;

  void kill();

  /** Its IP address, if its driver gave it a network of its own. */
  default Optional<String> address() {
    return Optional.empty();
  }

  /** Applies new limits to its log files, from the next file at the latest. */
  void limitLogs(Logs logs) throws IOException;

  /** What it uses now, with what it started. Empty once it has ended. */
  Optional<Usage> usage() throws IOException, InterruptedException;
}

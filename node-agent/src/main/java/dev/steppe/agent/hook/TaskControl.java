package dev.steppe.agent.hook;

import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.supervision.RestartNeed;
import dev.steppe.core.service.ServiceInstance;
import dev.steppe.jobspec.driver.Signal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a {@link PrestartHook} may later do to the run that it prepared. Each method waits until the
 * run has started, so call it from a thread of the step's own, and does nothing once it has ended.
 */
public interface TaskControl {

  /** Only waits. */
  void awaitStart() throws InterruptedException;

  /** Stops the task in the usual way and starts it again, outside its restart policy. */
  void restart(String reason) throws InterruptedException;

  /** Asks for a turn to restart, in place of what the step of that name asked for before. */
  void needsRestart(String step, RestartNeed need) throws InterruptedException;

  void signal(Signal signal) throws InterruptedException;

  /** Runs a command inside the task. Empty if it was killed for taking too long. */
  Optional<ExecResult> run(List<String> command, Duration timeout)
      throws StartException, InterruptedException;

  /** The services that the allocation declares now, after any edits in place. It does not wait. */
  List<ServiceInstance> services();

  /** Fails the task, which stops its allocation. */
  void fail(String reason) throws InterruptedException;
}

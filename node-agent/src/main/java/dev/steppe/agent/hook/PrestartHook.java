package dev.steppe.agent.hook;

import dev.steppe.agent.driver.Launch;
import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import java.util.List;
import java.util.Map;

/** A step before each run of a task. A node has a list of them, and takes them in order. */
public interface PrestartHook {

  /**
   * What a step leaves for one run.
   *
   * @param variables more of the task's variables, which later steps see too
   * @param release stops what the step keeps running, when the run ends or the agent closes. It
   *     must not block
   * @param mounts more that the task sees of the node
   */
  record Prepared(Map<String, String> variables, Runnable release, List<Mount> mounts) {
    public static final Prepared NOTHING = new Prepared(Map.of(), () -> {});

    public Prepared {
      variables = Map.copyOf(variables);
      mounts = List.copyOf(mounts);
    }

    public Prepared(Map<String, String> variables, Runnable release) {
      this(variables, release, List.of());
    }
  }

  /**
   * Blocks until the task may start. It is interrupted if the task is stopped meanwhile.
   *
   * @param running whether an earlier agent has started the run already. Then the step only carries
   *     on, and must not wait for other machines
   */
  Prepared prepare(Launch launch, TaskControl control, boolean running)
      throws StartException, InterruptedException;
}

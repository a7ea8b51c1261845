package dev.steppe.agent.driver.process;

import dev.steppe.agent.driver.Driver;
import dev.steppe.agent.storage.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sets up {@code raw_exec}, {@code exec} and {@code java}. One that cannot start tasks still adopts
 * them.
 */
public final class ProcessDrivers {
  /** Where an installation keeps its settings, tokens and keys. */
  private static final Path SETTINGS = Path.of("/etc/steppe");

  private ProcessDrivers() {}

  /**
   * All three.
   *
   * @param alsoInherited more of the agent's variables to pass to {@code raw_exec} tasks
   * @param cgroup the control group under which tasks get theirs
   * @param javaHome the Java that {@code java} tasks get, or null for the one on the PATH
   */
  public static List<Driver> create(
      DataFolder data,
      boolean rawExec,
      Set<String> alsoInherited,
      Path cgroup,
      @Nullable Path javaHome)
      throws IOException, InterruptedException {
    Supervisor supervisor = Supervisor.install(data.state(), Detacher.detect().orElse(null));
    var sandbox = new Sandbox(HostTools.find("bwrap"), List.of(data.root(), SETTINGS));
    Cgroups cgroups = Cgroups.at(cgroup);
    return List.of(
        new RawExecDriver(supervisor, rawExec, alsoInherited, cgroups),
        new ExecDriver(supervisor, sandbox, cgroups),
        new JavaDriver(supervisor, sandbox, cgroups, javaHome));
  }
}

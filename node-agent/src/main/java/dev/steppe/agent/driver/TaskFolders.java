package dev.steppe.agent.driver;

import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.agent.storage.SecretsFolder;
import dev.steppe.jobspec.driver.DriverSpec;
import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.job.Task;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A task's folders on the host, laid out as Nomad does under the allocation's {@code root}. */
public record TaskFolders(Path root, String task) {
  public static final String SHARED = "alloc";
  public static final String LOGS = "alloc/logs";
  public static final String SECRETS = SecretsFolder.NAME;
  public static final String NOBODY = "nobody";

  /** The host's user who gets the task's folder, where that is not simply the agent's own. */
  public static Optional<String> ownerOf(Task task) {
    DriverSpec<?> driver = Drivers.of(task).orElse(null);
    if (driver == null || driver.isolation() == FileIsolation.IMAGE) {
      return Optional.empty();
    }
    boolean demoted = driver.isUnprivileged() && System.getProperty("user.name").equals("root");
    return task.user().isEmpty()
        ? Optional.of(NOBODY).filter(_ -> demoted)
        : Optional.of(task.user());
  }

  /** Shared by the allocation's tasks. */
  public Path shared() {
    return root.resolve(SHARED);
  }

  public Path logs() {
    return root.resolve(LOGS);
  }

  /** The task's own folder, where it starts. */
  public Path home() {
    return root.resolve(task);
  }

  public Path local() {
    return home().resolve("local");
  }

  /** As jobs name it. {@link ConfinedPaths#actual} says where its files are. */
  public Path secrets() {
    return home().resolve(SECRETS);
  }

  public Path tmp() {
    return home().resolve("tmp");
  }

  /** The variables that name the folders for a task that has a file system of its own. */
  public static Map<String, String> isolatedVariables() {
    return Map.of(
        "NOMAD_ALLOC_DIR", "/alloc", "NOMAD_TASK_DIR", "/local", "NOMAD_SECRETS_DIR", "/secrets");
  }

  /**
   * Where a job's path, such as a template's destination, is on the host. It is read from the
   * task's folder, and may name a folder as the task sees it. It may still lead outside: use it
   * through {@link #confined}.
   */
  public Path onHost(String path) {
    Path written = Path.of(path);
    if (written.startsWith(root)) {
      return written.normalize();
    }
    Path base = written.startsWith("/" + SHARED) ? root : home();
    return Path.of(base.toString(), path).normalize();
  }

  /** Whether a path of the allocation is another task's folder, or is in one. */
  public boolean isAnothersOwn(Path path) {
    return !path.equals(root) && !path.startsWith(home()) && !path.startsWith(shared());
  }

  public ConfinedPaths confined() {
    return new ConfinedPaths(root);
  }
}

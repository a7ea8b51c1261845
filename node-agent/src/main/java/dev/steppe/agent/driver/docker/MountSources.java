package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.jobspec.driver.DockerPrivilege;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Finds on the node what a container may mount. The engine follows links, so they count.
 *
 * @param mayLeave whether the node lets a task mount what is outside its allocation
 * @param pins null if the task is alone in its group, so that nothing runs while it starts
 */
record MountSources(
    String driver, TaskFolders folders, boolean mayLeave, @Nullable PinnedSources pins) {

  /** A relative path starts at the task's folder. */
  String find(String key, String written, boolean readOnly) throws StartException, IOException {
    Path path = folders.home().resolve(written).normalize();
    if (mayLeave) {
      return uncut(key, written, folders.confined().actual(path)).toString();
    }
    try {
      Path source =
          uncut(key, written, readOnly ? folders.confined().resolve(path) : writable(path));
      Path mounted =
          pins != null && othersCanSwap(source)
              ? pinned(pins, key, written, source)
              : folders.confined().actual(source);
      return uncut(key, written, mounted).toString();
    } catch (ConfinedPaths.EscapeException e) {
      throw StartException.permanent(
          "\"%s\" is outside the allocation: %s"
              .formatted(written, DockerPrivilege.VOLUMES.refusal(driver, key)));
    }
  }

  /** Logs are appended to with the agent's rights, so a link left there could reach any file. */
  Path writable(Path path) throws StartException, IOException {
    Path source = folders.confined().resolve(path);
    if (source.startsWith(folders.logs()) || folders.logs().startsWith(source)) {
      throw StartException.permanent(
          "\"%s\" leads to the allocation's logs, so it can only be mounted read-only"
              .formatted(folders.home().relativize(path)));
    }
    if (folders.isAnothersOwn(source)) {
      throw StartException.permanent(
          "\"%s\" leads to another task's folder, so it can only be mounted read-only. Share files through /alloc"
              .formatted(folders.home().relativize(path)));
    }
    return source;
  }

  /**
   * No other task can write in this task's folder or the allocation's top one, or move the logs.
   */
  private boolean othersCanSwap(Path source) {
    return !source.startsWith(folders.home())
        && !source.equals(folders.root())
        && !source.equals(folders.shared())
        && !source.equals(folders.logs());
  }

  private Path pinned(PinnedSources held, String key, String written, Path source)
      throws StartException, IOException {
    if (!System.getProperty("user.name").equals("root")) {
      throw StartException.permanent(
          "Another task could swap \"%s\" for a link. Reach it through /alloc instead, or run the agent as root"
              .formatted(written));
    }
    // The engine would make a missing folder for volumes, but not for mount.
    return held.pin(
        folders.confined(),
        key.equals("volumes") ? folders.confined().createFolders(source) : source);
  }

  /** The engine would cut a volume at a colon, and mount a path that nobody has checked. */
  private static Path uncut(String key, String written, Path source) throws StartException {
    if (key.equals("volumes") && source.toString().contains(":")) {
      throw StartException.permanent(
          "volumes: \"%s\" leads to a path with a colon; use mount instead".formatted(written));
    }
    return source;
  }
}

package dev.steppe.agent.driver.docker;

import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.jobspec.driver.DockerPrivilege;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Finds on the node what a container may mount. The engine follows links, so they count.
 *
 * @param mayLeave whether the node lets a task mount what is outside its allocation
 */
record MountSources(TaskFolders folders, boolean mayLeave) {

  /** A relative path starts at the task's folder. */
  String find(String key, String written, boolean readOnly) throws StartException, IOException {
    Path path = folders.home().resolve(written).normalize();
    if (mayLeave) {
      return path.toString();
    }
    try {
      return (readOnly ? folders.confined().resolve(path) : writable(path)).toString();
    } catch (ConfinedPaths.EscapeException e) {
      throw StartException.permanent(
          "\"%s\" is outside the allocation: %s"
              .formatted(written, DockerPrivilege.VOLUMES.refusal(key)));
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
    return source;
  }
}

package dev.steppe.agent.volume;

import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.job.Task;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * Where plugins' sockets and mounts are: outside allocations' folders, which are deleted as trees.
 */
record CsiFolders(Path root) {
  private static final int PASS_THROUGH = 0711;
  private static final int NAME_LENGTH = 12;

  /** Holds the folder in which a plugin's task makes its socket. A socket's path must be short. */
  Path ofTask(UUID allocation, String task) {
    return root.resolve(digest(allocation + "/" + task).substring(0, NAME_LENGTH));
  }

  /** Shared by all versions of a plugin, so that one can unmount what another has mounted. */
  Path ofVolumes(String plugin) {
    return root.resolve("volumes").resolve(plugin);
  }

  /** Makes a folder that only the task's user may enter. */
  Path makeFor(Task task, Path folder) throws IOException {
    Disk.folder(root, PASS_THROUGH);
    Disk.folder(Objects.requireNonNull(folder.getParent()), PASS_THROUGH);
    Disk.folder(folder, Disk.PRIVATE);
    Optional<String> owner = TaskFolders.ownerOf(task);
    if (owner.isPresent()) {
      Files.setOwner(
          folder,
          FileSystems.getDefault()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName(owner.get()));
    }
    return folder;
  }

  /** A file name for text that may hold anything. */
  static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
        .toString()
        .replace("-", "");
  }
}

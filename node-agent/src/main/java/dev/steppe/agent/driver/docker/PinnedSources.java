package dev.steppe.agent.driver.docker;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.agent.storage.Disk;
import dev.steppe.agent.storage.MountCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds what one container is to mount, until it has. The engine mounts by path and follows links,
 * so it is given a path that no task can change, on which the checked file or folder is mounted.
 *
 * @param folder only for the agent. It is never deleted as a tree, which would reach into mounts
 */
record PinnedSources(Path folder) {
  private static final Logger log = LoggerFactory.getLogger(PinnedSources.class);

  /**
   * Pins a path that {@link ConfinedPaths#resolve} gave. It fails if a link was swapped in since.
   */
  Path pin(ConfinedPaths allocation, Path resolved) throws IOException {
    BasicFileAttributes checked = attributes(allocation, resolved);
    Path point = Disk.folder(folder, Disk.PRIVATE).resolve(UUID.randomUUID().toString());
    Path _ = checked.isDirectory() ? Files.createDirectory(point) : Files.createFile(point);
    MountCommands.bind(allocation.actual(resolved), point);
    if (!Objects.equals(
        checked.fileKey(), Files.readAttributes(point, BasicFileAttributes.class).fileKey())) {
      throw new IOException(resolved + " changed while it was being mounted");
    }
    return point;
  }

  /** A container that has started keeps its own mounts. */
  void release() {
    try {
      for (Path point : Disk.list(folder)) {
        unmount(point);
        Files.delete(point);
      }
      Files.deleteIfExists(folder);
    } catch (IOException e) {
      log.warn("Cannot remove {}: {}", folder, e.toString());
    }
  }

  private static void unmount(Path point) {
    try {
      MountCommands.unmount(point);
    } catch (IOException e) {
      // As after a reboot. If it is still mounted, deleting it fails too.
      log.debug("{} was not unmounted: {}", point, e.getMessage());
    }
  }

  private static BasicFileAttributes attributes(ConfinedPaths allocation, Path resolved)
      throws IOException {
    boolean isFolder = Files.isDirectory(allocation.actual(resolved), NOFOLLOW_LINKS);
    return allocation.inFolder(
        isFolder ? resolved : Objects.requireNonNull(resolved.getParent()),
        open ->
            (isFolder
                    ? open.getFileAttributeView(BasicFileAttributeView.class)
                    : open.getFileAttributeView(
                        resolved.getFileName(), BasicFileAttributeView.class, NOFOLLOW_LINKS))
                .readAttributes());
  }
}

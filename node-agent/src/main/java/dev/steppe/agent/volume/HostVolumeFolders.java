package dev.steppe.agent.volume;

import dev.steppe.agent.storage.Disk;
import dev.steppe.core.volume.DynamicVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The {@code mkdir} plugin, and the check of a path that is registered as a host volume. */
record HostVolumeFolders(Path root) {

  /** Gives the volume's path. */
  Path provide(DynamicVolume volume) throws VolumeException {
    if (volume.plugin().isEmpty()) {
      Path path = Path.of(volume.path());
      if (!path.isAbsolute() || !Files.exists(path)) {
        throw VolumeException.lasting("The node has nothing at " + path);
      }
      return path;
    }
    try {
      Disk.folder(root, Disk.PRIVATE);
      Path folder = Files.createDirectories(root.resolve(volume.id().toString()));
      for (String owner : List.of("uid", "gid")) {
        String id = volume.parameters().get(owner);
        if (id != null) {
          Files.setAttribute(folder, "unix:" + owner, Integer.parseInt(id));
        }
      }
      return Disk.folder(
          folder, Integer.parseInt(volume.parameters().getOrDefault("mode", "0700"), 8));
    } catch (IOException e) {
      throw VolumeException.lasting("The node cannot make the folder: " + e);
    }
  }

  /** By its ID, so that only what was made here can be removed. */
  void remove(DynamicVolume volume) throws VolumeException {
    try {
      Disk.deleteTree(root.resolve(volume.id().toString()));
    } catch (IOException e) {
      throw VolumeException.lasting("The node cannot remove the folder: " + e);
    }
  }
}

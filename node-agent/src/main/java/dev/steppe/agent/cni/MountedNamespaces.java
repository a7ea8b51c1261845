package dev.steppe.agent.cni;

import dev.steppe.agent.storage.MountCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Network namespaces that are mounted on a file, and so outlast every process but no reboot. */
final class MountedNamespaces {
  private static final Path OWN = Path.of("/proc/self/ns/net");

  private MountedNamespaces() {}

  static void create(Path file) throws IOException {
    MountCommands.newNetworkNamespace(Files.createFile(file));
  }

  /** After a reboot the file is still there, but on the disk's own file system. */
  static boolean exists(Path file) throws IOException {
    return Files.exists(file)
        && Files.getAttribute(file, "unix:dev").equals(Files.getAttribute(OWN, "unix:dev"));
  }

  static void remove(Path file) throws IOException {
    while (exists(file)) {
      MountCommands.unmount(file);
    }
    Files.deleteIfExists(file);
  }
}

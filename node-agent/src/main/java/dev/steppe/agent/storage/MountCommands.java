package dev.steppe.agent.storage;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Mounts and unmounts, which only an agent that is root may do. */
public final class MountCommands {
  private MountCommands() {}

  static void tmpfs(Path folder, int megabytes) throws IOException {
    run(
        "/bin/mount",
        "-t",
        "tmpfs",
        "-o",
        "nosuid,nodev,mode=0700,size=" + megabytes + "m",
        "tmpfs",
        folder.toString());
  }

  public static void bind(Path source, Path point) throws IOException {
    run("/bin/mount", "--bind", source.toString(), point.toString());
  }

  /** Makes a network namespace that lasts for as long as it is mounted on the file. */
  public static void newNetworkNamespace(Path file) throws IOException {
    run("unshare", "--net=" + file, "/bin/true");
  }

  /** Whoever still uses what was mounted keeps it. */
  public static void unmount(Path point) throws IOException {
    run("/bin/umount", "--lazy", point.toString());
  }

  /** Not to be interrupted: the caller has to know whether something is mounted. */
  private static void run(String... words) throws IOException {
    var builder = new ProcessBuilder(words).redirectErrorStream(true);
    builder.environment().clear();
    Process process = builder.start();
    try (var output = process.getInputStream()) {
      String said = new String(output.readAllBytes(), StandardCharsets.UTF_8).strip();
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(said);
      }
    }
  }
}

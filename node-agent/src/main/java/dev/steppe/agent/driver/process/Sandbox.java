package dev.steppe.agent.driver.process;

import dev.steppe.agent.driver.Mount;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The world of an {@code exec} task, made by bubblewrap: the task's folder is its root, with the
 * host's programs and settings read-only in it.
 *
 * @param hidden Steppe's own folders, which may lie under one of the system's
 */
record Sandbox(Optional<Path> bubblewrap, List<Path> hidden) {
  private static final Path ROOT = Path.of("/");
  private static final List<String> SYSTEM =
      List.of(
          "/bin",
          "/etc",
          "/lib",
          "/lib32",
          "/lib64",
          "/sbin",
          "/usr",
          "/run/resolvconf",
          "/run/systemd/resolve");

  /** The first process of a sandbox is bubblewrap's own, which reaps orphans. */
  private static final Pattern SECOND_PROCESS = Pattern.compile("(?m)^NSpid:.*\\t2$");

  /** The prefix that makes a new sandbox. */
  List<String> create(TaskFolders folders, List<Mount> volumes, Path workingFolder)
      throws StartException {
    List<String> words = new ArrayList<>();
    words.add(
        bubblewrap
            .orElseThrow(() ->
                StartException.permanent("exec needs bubblewrap: bwrap is not on the agent's PATH"))
            .toString());
    words.addAll(
        List.of("--unshare-pid", "--unshare-ipc", "--bind", folders.home().toString(), "/"));
    for (Mount mount : mounts(folders, volumes)) {
      words.add(mount.readOnly() ? "--ro-bind" : "--bind");
      words.addAll(List.of(mount.source().toString(), mount.destination()));
    }
    for (Path folder : hidden) {
      if (shows(folder) && Files.isDirectory(folder)) {
        words.addAll(List.of("--tmpfs", folder.toString()));
      }
    }
    words.addAll(List.of("--proc", "/proc", "--dev", "/dev", "--chmod", "1777", "/dev/shm"));
    for (Mount device : volumes.stream().filter(Mount::device).toList()) {
      // Bubblewrap would keep a folder that it makes for a mount to the agent's user.
      words.addAll(List.of("--dir", String.valueOf(device.source().getParent())));
      words.addAll(List.of("--dev-bind", device.source().toString(), device.destination()));
    }
    words.addAll(List.of("--chdir", workingFolder.toString(), "--"));
    return words;
  }

  /** The prefix that enters the sandbox of a running program. Only root may. */
  static List<String> enter(long program) throws StartException {
    return List.of(
        HostTools.require("nsenter", "A command in a task"),
        "--target=" + program,
        "--mount",
        "--pid",
        "--ipc",
        "--root",
        "--wd",
        "--");
  }

  /** The task's program, given the process that made its sandbox. */
  static Optional<Long> program(long maker) {
    return ProcessHandle.of(maker).stream()
        .flatMap(ProcessHandle::children)
        .flatMap(ProcessHandle::children)
        .map(ProcessHandle::pid)
        .filter(pid ->
            SmallFile.read(Path.of("/proc/" + pid + "/status"))
                .filter(status -> SECOND_PROCESS.matcher(status).find())
                .isPresent())
        .findFirst();
  }

  /** Whether every sandbox has this path of the host. */
  static boolean shows(Path path) {
    return SYSTEM.stream().anyMatch(path::startsWith);
  }

  /** Where a path that the task sees is on the host. */
  static Path onHost(TaskFolders folders, List<Mount> volumes, Path inside) {
    Path path = inside.normalize();
    for (Mount mount : mounts(folders, volumes).reversed()) {
      if (path.startsWith(mount.destination())) {
        return mount.source().resolve(Path.of(mount.destination()).relativize(path));
      }
    }
    return folders.home().resolve(ROOT.relativize(path));
  }

  /**
   * Makes the folders to mount on. Bubblewrap would make them too, but with the agent's rights and
   * through whatever link an earlier run or an archive has left.
   */
  static void prepareMountPoints(TaskFolders folders, List<Mount> volumes)
      throws IOException, StartException {
    List<String> own = new ArrayList<>(List.of("/proc", "/dev", "/" + TaskFolders.SHARED));
    system().forEach(mount -> own.add(mount.destination()));
    for (String point : own) {
      if (!Disk.list(mountPoint(folders, Path.of(folders.home() + point), point, true)).isEmpty()) {
        throw StartException.permanent(
            "The task's folder has files in %s, where exec mounts something else".formatted(point));
      }
    }
    Path _ = mountPoint(folders, folders.secrets(), "/" + TaskFolders.SECRETS, true);
    for (Mount volume : volumes.stream().filter(each -> !each.device()).toList()) {
      List<Mount> others = volumes.stream().filter(other -> !other.equals(volume)).toList();
      Path point = onHost(folders, others, Path.of(volume.destination()));
      Path secrets = folders.confined().actual(folders.secrets());
      if (point.startsWith(secrets)) {
        point = folders.secrets().resolve(secrets.relativize(point));
      }
      if (point.startsWith(folders.root())) {
        Path _ =
            mountPoint(folders, point, volume.destination(), Files.isDirectory(volume.source()));
      } else if (!Files.exists(point)) {
        throw StartException.permanent(
            "Cannot mount a volume at %s, which does not exist in the system or volume around it"
                .formatted(volume.destination()));
      }
    }
  }

  private static Path mountPoint(TaskFolders folders, Path path, String shown, boolean isFolder)
      throws IOException, StartException {
    for (Path step = path; step != null && !step.equals(folders.root()); step = step.getParent()) {
      if (Files.isSymbolicLink(step) || Files.isSymbolicLink(folders.confined().actual(step))) {
        throw StartException.permanent(
            "Cannot mount at %s, which is behind a link".formatted(shown));
      }
    }
    if (isFolder) {
      return folders.confined().createFolders(path);
    }
    if (!Files.exists(folders.confined().actual(path))) {
      folders.confined().put(path, Files::createFile);
    }
    return path;
  }

  /** In order: a later one covers an earlier one. */
  private static List<Mount> mounts(TaskFolders folders, List<Mount> volumes) {
    List<Mount> mounts = new ArrayList<>(system());
    mounts.add(new Mount(folders.shared(), "/" + TaskFolders.SHARED, false));
    // The supervisor appends to the logs with the agent's rights, so no task may put a link there.
    mounts.add(new Mount(folders.logs(), "/" + TaskFolders.LOGS, true));
    mounts.add(
        new Mount(folders.confined().actual(folders.secrets()), "/" + TaskFolders.SECRETS, false));
    volumes.stream()
        .filter(volume -> !volume.device())
        .sorted(Comparator.comparing(Mount::destination))
        .forEach(mounts::add);
    return mounts;
  }

  private static List<Mount> system() {
    return SYSTEM.stream()
        .filter(folder -> Files.isDirectory(Path.of(folder)))
        .map(folder -> new Mount(Path.of(folder), folder, true))
        .toList();
  }
}

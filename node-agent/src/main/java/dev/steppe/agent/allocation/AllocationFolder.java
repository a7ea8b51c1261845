package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.agent.storage.Disk;
import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.job.DispatchPayload;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The folder in which an allocation's tasks work. */
final class AllocationFolder {
  private static final int READABLE = 0755;
  private static final int WRITABLE_BY_ALL = 0777;
  private static final int STICKY = 01000;
  private static final Set<String> RESERVED_NAMES = Set.of(".", "..", TaskFolders.SHARED);

  private final Path root;

  AllocationFolder(Path root) {
    this.root = root;
  }

  Path root() {
    return root;
  }

  /**
   * Builds the whole tree aside and moves it into place. After that the agent writes in it only
   * through a {@link ConfinedPaths}, so no link that a task leaves can lead the agent astray.
   */
  synchronized void prepare(Job job, TaskGroup group) throws StartException {
    if (Files.exists(root)) {
      return;
    }
    Path draft = draft();
    try {
      Disk.deleteTree(draft);
      Disk.folder(draft, READABLE);
      prepareShared(
          draft,
          group.tasks().stream()
              .anyMatch(task -> TaskFolders.ownerOf(task).isPresent() || isContainer(task)));
      for (Task task : group.tasks()) {
        prepareTask(new TaskFolders(draft, task.name()), task, job.payload());
      }
      Files.move(draft, root, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw StartException.recoverable("Cannot build the allocation's folder: " + e);
    }
  }

  /**
   * Takes over what a sticky disk keeps from an ended allocation. A second call finishes a first.
   */
  void inherit(Path previous, TaskGroup group) throws IOException {
    List<Path> kept = new ArrayList<>(List.of(root.resolve(TaskFolders.SHARED).resolve("data")));
    group.tasks().forEach(task -> kept.add(new TaskFolders(root, task.name()).local()));
    for (Path target : kept) {
      Path source = previous.resolve(root.relativize(target));
      for (Path entry :
          Files.isDirectory(source, LinkOption.NOFOLLOW_LINKS)
              ? Disk.list(source)
              : List.<Path>of()) {
        Path moved = target.resolve(entry.getFileName());
        if (!Files.exists(moved, LinkOption.NOFOLLOW_LINKS)) {
          Files.move(entry, moved, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    }
  }

  /** Logs and results outlast the allocation; secrets do not. */
  void removeSecrets(Collection<String> tasks) throws IOException {
    if (Files.exists(root)) {
      for (String task : tasks) {
        Disk.deleteTree(new TaskFolders(root, task).secrets());
      }
    }
  }

  void remove() throws IOException {
    Disk.deleteTree(draft());
    Disk.deleteTree(new ConfinedPaths(root).aside());
    Disk.deleteTree(root);
  }

  private Path draft() {
    return root.resolveSibling(root.getFileName() + ".new");
  }

  private static void prepareShared(Path root, boolean severalUsers) throws IOException {
    Path shared = root.resolve(TaskFolders.SHARED);
    int mode = severalUsers ? WRITABLE_BY_ALL : READABLE;
    // Sticky, so that another user cannot swap the logs for a link.
    Disk.folder(shared, severalUsers ? mode | STICKY : mode);
    Disk.folder(shared.resolve("data"), mode);
    Disk.folder(shared.resolve("tmp"), mode);
    Disk.folder(root.resolve(TaskFolders.LOGS), READABLE);
  }

  private static void prepareTask(TaskFolders folders, Task task, String payload)
      throws IOException, StartException {
    if (RESERVED_NAMES.contains(task.name()) || task.name().contains("/")) {
      throw StartException.permanent("\"%s\" cannot name a task's folder".formatted(task.name()));
    }
    // A container's user may be known only to its image. Its home keeps the host's users out.
    boolean container = isContainer(task);
    Disk.folder(folders.home(), container ? Disk.PRIVATE : READABLE);
    Disk.folder(folders.local(), container ? WRITABLE_BY_ALL : READABLE);
    Disk.folder(folders.tmp(), container ? WRITABLE_BY_ALL : READABLE);
    Disk.folder(folders.secrets(), container ? WRITABLE_BY_ALL : Disk.PRIVATE);
    DispatchPayload wanted = task.dispatchPayload();
    if (wanted != null && !wanted.file().isEmpty() && !payload.isEmpty()) {
      writePayload(folders, wanted.file(), payload);
    }
    Optional<String> owner = TaskFolders.ownerOf(task);
    if (owner.isPresent() && System.getProperty("user.name").equals("root")) {
      handOver(folders.home(), owner.get());
    }
  }

  private static boolean isContainer(Task task) {
    return FileIsolation.IMAGE.appliesTo(task);
  }

  private static void writePayload(TaskFolders folders, String name, String payload)
      throws IOException, StartException {
    Path file = Path.of(folders.local().toString(), name).normalize();
    if (!file.startsWith(folders.home()) || Files.isDirectory(file)) {
      throw StartException.permanent(
          "dispatch_payload: \"%s\" is not a file in the task's folder".formatted(name));
    }
    Files.createDirectories(file.getParent());
    Files.write(file, Base64.getDecoder().decode(payload));
  }

  /** Children first: once a folder is the user's, the user can change what is in it. */
  private static void handOver(Path path, String user) throws IOException, StartException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path child : Disk.list(path)) {
        handOver(child, user);
      }
    }
    try {
      Files.setOwner(
          path, path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user));
    } catch (UserPrincipalNotFoundException e) {
      throw StartException.permanent("The node has no user \"%s\"".formatted(user));
    }
  }
}

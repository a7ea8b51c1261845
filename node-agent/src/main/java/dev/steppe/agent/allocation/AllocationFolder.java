package dev.steppe.agent.allocation;

import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import dev.steppe.agent.storage.Disk;
import dev.steppe.agent.storage.SecretsFolder;
import dev.steppe.jobspec.driver.FileIsolation;
import dev.steppe.jobspec.job.DispatchPayload;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.io.IOException;
import java.io.InputStream;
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
import org.slf4j.LoggerFactory;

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
    try {
      if (!Files.exists(root)) {
        build(job, group);
      }
      for (Task task : group.tasks()) {
        provideSecrets(task, job.payload());
      }
    } catch (IOException e) {
      throw StartException.recoverable("Cannot build the allocation's folder: " + e);
    }
  }

  private void build(Job job, TaskGroup group) throws IOException, StartException {
    Path draft = draft();
    SecretsFolder.chooseMemory(root);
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
  }

  /** Makes a task's secrets folder in memory: at first, and again after a reboot. */
  private void provideSecrets(Task task, String payload) throws IOException, StartException {
    var secrets = new SecretsFolder(root, task.name());
    int megabytes = task.resources().secretsMb();
    if (megabytes > 0 && !(secrets.inMemory() && agentIsRoot())) {
      throw StartException.permanent(
          "resources.secrets needs an agent that runs as root on Linux. Without it, the folder has no limit of its own");
    }
    if (!secrets.inMemory() || secrets.isReady()) {
      return;
    }
    secrets.makeArea();
    if (megabytes > 0) {
      secrets.limit(megabytes);
    } else if (agentIsRoot()) {
      limitIfAllowed(secrets, task.resources().memoryMb());
    }
    secrets.open(!isContainer(task));
    Path draft = Disk.folder(secrets.area().resolve("new"), secretsMode(task));
    Optional<Path> file = payloadFile(new TaskFolders(root, task.name()), task, payload);
    if (file.isPresent() && file.get().startsWith(secrets.nominal())) {
      writePayload(draft.resolve(secrets.nominal().relativize(file.get())), payload);
    }
    handOver(draft, task);
    Files.move(draft, secrets.actual(), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Root in a container may not mount, and a job that names no size must still run there. */
  private static void limitIfAllowed(SecretsFolder secrets, int megabytes) {
    try {
      secrets.limit(megabytes);
    } catch (IOException e) {
      LoggerFactory.getLogger(AllocationFolder.class)
          .debug("{} has no limit of its own: {}", secrets.nominal(), e.getMessage());
    }
  }

  /**
   * Takes over what a sticky disk keeps from an ended allocation. A second call finishes a first.
   */
  void inherit(Path previous, TaskGroup group) throws IOException {
    for (Path target : handedOn(group)) {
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

  /** The folders whose contents pass to a replacement. */
  List<Path> handedOn(TaskGroup group) {
    List<Path> kept = new ArrayList<>(List.of(root.resolve(TaskFolders.SHARED).resolve("data")));
    group.tasks().forEach(task -> kept.add(new TaskFolders(root, task.name()).local()));
    return kept;
  }

  /** As {@link #inherit}, from another node. Nothing is taken over until all has arrived. */
  void inherit(InputStream archive, TaskGroup group) throws IOException, InterruptedException {
    Path arrived = Disk.folder(new ConfinedPaths(root).aside(), Disk.PRIVATE).resolve("disk");
    try {
      Disk.deleteTree(arrived);
      DiskArchive.read(archive, arrived);
      inherit(arrived, group);
    } finally {
      Disk.deleteTree(arrived);
    }
  }

  /** Logs and results outlast the allocation; secrets do not. */
  void removeSecrets(Collection<String> tasks) throws IOException {
    SecretsFolder.removeAll(root);
    if (Files.exists(root)) {
      for (String task : tasks) {
        Disk.deleteTree(new TaskFolders(root, task).secrets());
      }
    }
  }

  void remove() throws IOException {
    SecretsFolder.removeAll(root);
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

  private void prepareTask(TaskFolders folders, Task task, String payload)
      throws IOException, StartException {
    if (RESERVED_NAMES.contains(task.name()) || task.name().contains("/")) {
      throw StartException.permanent("\"%s\" cannot name a task's folder".formatted(task.name()));
    }
    // A container's user may be known only to its image. Its home keeps the host's users out.
    boolean container = isContainer(task);
    Disk.folder(folders.home(), container ? Disk.PRIVATE : READABLE);
    Disk.folder(folders.local(), container ? WRITABLE_BY_ALL : READABLE);
    Disk.folder(folders.tmp(), container ? WRITABLE_BY_ALL : READABLE);
    Disk.folder(folders.secrets(), secretsMode(task));
    var secrets = new SecretsFolder(root, task.name());
    Optional<Path> file = payloadFile(folders, task, payload);
    if (file.isPresent() && !(secrets.inMemory() && file.get().startsWith(folders.secrets()))) {
      writePayload(file.get(), payload);
    }
    handOver(folders.home(), task);
    // A task whose root is this folder has its secrets mounted there instead.
    if (secrets.inMemory() && !FileIsolation.CHROOT.appliesTo(task)) {
      Files.delete(folders.secrets());
      Files.createSymbolicLink(folders.secrets(), secrets.actual());
    }
  }

  private static int secretsMode(Task task) {
    return isContainer(task) ? WRITABLE_BY_ALL : Disk.PRIVATE;
  }

  private static boolean agentIsRoot() {
    return System.getProperty("user.name").equals("root");
  }

  private static boolean isContainer(Task task) {
    return FileIsolation.IMAGE.appliesTo(task);
  }

  private static Optional<Path> payloadFile(TaskFolders folders, Task task, String payload)
      throws StartException {
    DispatchPayload wanted = task.dispatchPayload();
    if (wanted == null || wanted.file().isEmpty() || payload.isEmpty()) {
      return Optional.empty();
    }
    Path file = Path.of(folders.local().toString(), wanted.file()).normalize();
    if (!file.startsWith(folders.home())
        || List.of(folders.home(), folders.local(), folders.tmp(), folders.secrets())
            .contains(file)) {
      throw StartException.permanent(
          "dispatch_payload: \"%s\" is not a file in the task's folder".formatted(wanted.file()));
    }
    return Optional.of(file);
  }

  private static void writePayload(Path file, String payload) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, Base64.getDecoder().decode(payload));
  }

  private static void handOver(Path folder, Task task) throws IOException, StartException {
    Optional<String> owner = TaskFolders.ownerOf(task);
    if (owner.isPresent() && agentIsRoot()) {
      handOver(folder, owner.get());
    }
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

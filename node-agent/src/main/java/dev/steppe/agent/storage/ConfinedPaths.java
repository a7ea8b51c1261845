package dev.steppe.agent.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Reads and writes in an allocation's folder, where a task may have left links or may swap one in
 * at any instant. Links that stay inside are followed. Everything new is made aside, where no task
 * can reach, and renamed into a folder that was opened step by step past no link.
 */
public record ConfinedPaths(Path root) {
  private static final int MAX_LINKS = 40;
  private static final int READABLE = 0755;

  /** The path leads outside the allocation. */
  public static final class EscapeException extends IOException {
    EscapeException(Path path) {
      super("%s leads outside the allocation's folder".formatted(path));
    }
  }

  /** Makes a file, link or folder at a path that only the agent can reach. */
  public interface Draft {
    void makeAt(Path draft) throws IOException;
  }

  /** Something done in an open folder. */
  public interface FolderAction<T> {
    T in(SecureDirectoryStream<Path> folder) throws IOException;
  }

  /** Where a path leads once its links are followed. It need not exist. */
  public Path resolve(Path path) throws IOException {
    if (!path.startsWith(root)) {
      throw new EscapeException(path);
    }
    Deque<Path> ahead = new ArrayDeque<>(namesAfter(root.getNameCount(), path));
    Path reached = root;
    int links = 0;
    while (!ahead.isEmpty()) {
      Path next = reached.resolve(ahead.pop()).normalize();
      if (!next.startsWith(root)) {
        throw new EscapeException(path);
      }
      if (!Files.isSymbolicLink(actual(next))) {
        reached = next;
        continue;
      }
      if (++links > MAX_LINKS) {
        throw new FileSystemException(path.toString(), null, "Too many levels of links");
      }
      Path target = reached.resolve(Files.readSymbolicLink(actual(next)));
      if (!target.startsWith(root)) {
        throw new EscapeException(path);
      }
      namesAfter(root.getNameCount(), target).reversed().forEach(ahead::push);
      reached = root;
    }
    return reached;
  }

  /**
   * Where a path of the allocation is on the host: the same, but for secrets that are in memory.
   */
  public Path actual(Path path) {
    return SecretsFolder.around(root, path)
        .map(secrets -> secrets.actual().resolve(secrets.nominal().relativize(path)))
        .orElse(path);
  }

  /** Opens a regular file: a named pipe would wait for ever. */
  public SeekableByteChannel open(Path path) throws IOException {
    Path file = resolve(path);
    if (Files.exists(actual(file), NOFOLLOW_LINKS)
        && !Files.isRegularFile(actual(file), NOFOLLOW_LINKS)) {
      throw new FileSystemException(path.toString(), null, "Not a regular file");
    }
    var options = Set.of(StandardOpenOption.READ, NOFOLLOW_LINKS);
    return inFolder(parent(file), folder -> folder.newByteChannel(file.getFileName(), options));
  }

  /** The whole file, or nothing if it does not exist. A larger one than the limit is refused. */
  public Optional<byte[]> read(Path path, int maxBytes) throws IOException {
    try (InputStream content = Channels.newInputStream(open(path))) {
      byte[] bytes = content.readNBytes(maxBytes);
      if (content.read() >= 0) {
        throw new FileSystemException(path.toString(), null, "Larger than " + maxBytes + " bytes");
      }
      return Optional.of(bytes);
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  /** Replaces a file in one step. A negative {@code uid} or {@code gid} means the agent's own. */
  public void write(Path path, byte[] content, int mode, int uid, int gid) throws IOException {
    put(
        resolve(path),
        draft -> {
          Files.write(draft, content);
          if (uid >= 0) {
            Files.setAttribute(draft, "unix:uid", uid);
          }
          if (gid >= 0) {
            Files.setAttribute(draft, "unix:gid", gid);
          }
          Files.setAttribute(draft, "unix:mode", mode);
        });
  }

  /** Puts what the draft makes at that path, in place of a file or link, making missing folders. */
  public void put(Path path, Draft draft) throws IOException {
    Path folder = createFolders(parent(path));
    if (!folder.resolve(path.getFileName()).normalize().startsWith(root)) {
      throw new EscapeException(path);
    }
    Path name = Path.of(UUID.randomUUID().toString());
    Path aside = Disk.folder(holderOf(folder).aside(), Disk.PRIVATE);
    try (SecureDirectoryStream<Path> source = openFolder(aside)) {
      draft.makeAt(aside.resolve(name));
      inFolder(
          folder,
          target -> {
            source.move(name, target, path.getFileName());
            return path;
          });
    } finally {
      Disk.deleteTree(aside.resolve(name));
    }
  }

  /** Makes the missing folders, each as open as its parent and with its owner. */
  public Path createFolders(Path path) throws IOException {
    Path folder = resolve(path);
    if (!folder.equals(root) && !Files.exists(actual(folder), NOFOLLOW_LINKS)) {
      PosixFileAttributes parent =
          inFolder(
              createFolders(parent(folder)),
              open -> open.getFileAttributeView(PosixFileAttributeView.class).readAttributes());
      put(folder, draft -> folderLike(parent, draft));
    }
    return folder;
  }

  /** Opens a folder that {@link #resolve} gave. It fails if a link has been swapped in since. */
  public <T> T inFolder(Path resolved, FolderAction<T> action) throws IOException {
    Path holder = holderOf(resolved).root();
    try (SecureDirectoryStream<Path> top = openFolder(holder)) {
      return descend(top, namesAfter(holder.getNameCount(), actual(resolved)), action);
    }
  }

  /** A folder on the same file system that no task sees. It is removed with the allocation. */
  public Path aside() {
    return root.resolveSibling(root.getFileName() + ".aside");
  }

  /** The tree that a path is really in, since nothing can be renamed across file systems. */
  private ConfinedPaths holderOf(Path path) {
    return SecretsFolder.around(root, path)
        .map(secrets -> new ConfinedPaths(secrets.actual()))
        .orElse(this);
  }

  private Path parent(Path path) throws EscapeException {
    if (path.equals(root) || !path.startsWith(root)) {
      throw new EscapeException(path);
    }
    return requireNonNull(path.getParent());
  }

  private static <T> T descend(
      SecureDirectoryStream<Path> folder, List<Path> names, FolderAction<T> action)
      throws IOException {
    if (names.isEmpty()) {
      return action.in(folder);
    }
    Path name = names.getFirst();
    var view = folder.getFileAttributeView(name, PosixFileAttributeView.class, NOFOLLOW_LINKS);
    if (!view.readAttributes().isDirectory()) {
      throw new FileSystemException(name.toString(), null, "Not a directory");
    }
    try (var next = folder.newDirectoryStream(name, NOFOLLOW_LINKS)) {
      return descend(next, names.subList(1, names.size()), action);
    }
  }

  private static void folderLike(PosixFileAttributes parent, Path draft) throws IOException {
    Set<PosixFilePermission> permissions =
        Files.getPosixFilePermissions(Disk.folder(draft, READABLE));
    permissions.addAll(parent.permissions());
    Files.setPosixFilePermissions(draft, permissions);
    if (System.getProperty("user.name").equals("root")) {
      Files.setOwner(draft, parent.owner());
    }
  }

  private static List<Path> namesAfter(int count, Path path) {
    return IntStream.range(count, path.getNameCount()).mapToObj(path::getName).toList();
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  private static SecureDirectoryStream<Path> openFolder(Path path) throws IOException {
    DirectoryStream<Path> folder = Files.newDirectoryStream(path);
    if (folder instanceof SecureDirectoryStream<Path> secure) {
      return secure;
    }
    folder.close();
    throw new FileSystemException(path.toString(), null, "Cannot be opened safely on this system");
  }
}

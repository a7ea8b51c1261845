package dev.steppe.agent.listener;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.steppe.agent.driver.TaskFolders;
import dev.steppe.agent.storage.ConfinedPaths;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;

/** Reads an allocation's folder, and never what lies outside it or in a task's secrets. */
record ConfinedFolder(Path root) {

  private interface Reading<T> {
    T of(DirectoryStream<Path> folder) throws IOException;
  }

  /** Where a path leads once its links are followed. It is read from the allocation's root. */
  Path resolve(String path) throws IOException {
    Path written;
    try {
      written = Path.of(root.toString(), path).normalize();
    } catch (InvalidPathException e) {
      throw HttpStatusException.invalid("Not a valid path: " + e.getReason());
    }
    // Before looking too, so that no answer tells what exists elsewhere.
    requireAllowed(written);
    if (!Files.exists(written)) {
      throw new NoSuchFileException(path);
    }
    return requireAllowed(written.toRealPath());
  }

  List<Path> list(Path resolved) throws IOException {
    if (!Files.isDirectory(resolved, NOFOLLOW_LINKS)) {
      throw HttpStatusException.invalid("Not a directory");
    }
    if (isSecrets(resolved)) {
      throw secrets();
    }
    return inside(
        resolved, folder -> StreamSupport.stream(folder.spliterator(), false).sorted().toList());
  }

  /** Only a regular file: opening a named pipe would wait for ever. */
  SeekableByteChannel open(Path resolved) throws IOException {
    if (!Files.exists(resolved, NOFOLLOW_LINKS)) {
      throw new NoSuchFileException(resolved.toString());
    }
    if (!Files.isRegularFile(resolved, NOFOLLOW_LINKS)) {
      throw HttpStatusException.invalid("Not a regular file");
    }
    var options = Set.of(StandardOpenOption.READ, NOFOLLOW_LINKS);
    return inside(
        resolved.resolve("..").normalize(),
        parent ->
            parent instanceof SecureDirectoryStream<Path> secure
                ? secure.newByteChannel(resolved.getFileName(), options)
                : Files.newByteChannel(resolved, options));
  }

  private <T> T inside(Path target, Reading<T> reading) throws IOException {
    try (DirectoryStream<Path> top = Files.newDirectoryStream(root)) {
      if (top instanceof SecureDirectoryStream<Path>) {
        // Past no link, in case a task swaps one in after the path was checked.
        return new ConfinedPaths(root).inFolder(target, reading::of);
      }
    }
    try (DirectoryStream<Path> folder = Files.newDirectoryStream(target)) {
      return reading.of(folder);
    }
  }

  private Path requireAllowed(Path path) {
    if (!path.startsWith(root)) {
      throw HttpStatusException.forbidden("Path escapes the alloc directory");
    }
    if (isSecrets(path) && path.getNameCount() > root.getNameCount() + 2) {
      throw secrets();
    }
    return path;
  }

  /** In either case, because some file systems make no difference. */
  private boolean isSecrets(Path path) {
    Path inside = root.relativize(path);
    return inside.getNameCount() >= 2
        && inside.getName(1).toString().equalsIgnoreCase(TaskFolders.SECRETS);
  }

  private static HttpStatusException secrets() {
    return HttpStatusException.forbidden("A task's secrets cannot be read");
  }
}

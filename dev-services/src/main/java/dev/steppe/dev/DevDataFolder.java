package dev.steppe.dev;

import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The folder of one local cluster, held by one process at a time. The system releases the hold when
 * the process dies, so there is never a stale lock to remove.
 */
public final class DevDataFolder implements AutoCloseable {
  private static final String FORMAT = "1";

  private final Path root;
  private final FileChannel lock;

  private DevDataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Creates the folder if need be, and takes hold of it. */
  public static DevDataFolder open(Path given) {
    try {
      if (Files.exists(given) && !Files.isDirectory(given)) {
        throw new SetupException("The data folder %s is a file.".formatted(given));
      }
      Path root = Files.createDirectories(given).toRealPath();
      checkFormat(root);
      var lock =
          FileChannel.open(
              root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!tryLock(lock)) {
        lock.close();
        throw new SetupException(
            "Another `steppe dev` is using %s. Stop it, or pass another -data-dir."
                .formatted(root));
      }
      if (!Files.exists(formatFile(root))) {
        Path unfinished = Files.writeString(root.resolve("format.new"), FORMAT + "\n");
        Files.move(unfinished, formatFile(root));
      }
      return new DevDataFolder(root, lock);
    } catch (IOException e) {
      throw new SetupException("Cannot use %s as the data folder: %s".formatted(given, e), e);
    }
  }

  public Path root() {
    return root;
  }

  public Path postgres() {
    return root.resolve("postgres");
  }

  public Path consul() {
    return root.resolve("consul");
  }

  public Path vault() {
    return root.resolve("vault");
  }

  public Path node(String name) {
    return root.resolve("nodes").resolve(name);
  }

  public Path variableKey() {
    return root.resolve("variables.key");
  }

  public Path log() {
    return root.resolve("steppe.log");
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    }
  }

  private static void checkFormat(Path root) throws IOException {
    if (Files.exists(formatFile(root))
        && !Files.readString(formatFile(root)).strip().equals(FORMAT)) {
      throw new SetupException(
          "%s is not in data format %s, the only one this version of Steppe reads."
              .formatted(root, FORMAT));
    }
  }

  private static Path formatFile(Path root) {
    return root.resolve("format");
  }
}

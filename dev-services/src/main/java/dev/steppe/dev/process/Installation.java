package dev.steppe.dev.process;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Installs a program into a folder once, however many processes want it and whichever dies. */
public final class Installation {
  /** Fills a folder that does not exist yet. */
  @FunctionalInterface
  public interface Installer {
    void install() throws IOException;
  }

  private Installation() {}

  // Synchronized because a file lock keeps out other processes, but not other threads.
  public static synchronized void once(Path folder, Installer installer) {
    Path finished = folder.resolve(".installed");
    if (Files.exists(finished)) {
      return;
    }
    Path lockFile = folder.resolveSibling(folder.getFileName() + ".lock");
    try {
      Files.createDirectories(Objects.requireNonNull(folder.getParent()));
      try (var lock =
          FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        if (!Files.exists(finished)) {
          Folders.delete(folder);
          installer.install();
          Files.createFile(finished);
        }
      }
    } catch (IOException e) {
      throw new SetupException("Cannot install into %s: %s".formatted(folder, e), e);
    }
  }
}

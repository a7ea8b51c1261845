package dev.steppe.agent.driver.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Reads the files that say whether a task is alive. */
final class SmallFile {
  private static final Duration RETRY = Duration.ofMillis(200);

  private SmallFile() {}

  /**
   * Empty only if the file does not exist. Any other failure is waited out: an agent that has run
   * out of descriptors must not take a living task for dead, and start it again.
   */
  static Optional<String> read(Path file) {
    while (true) {
      try {
        return Optional.of(Files.readString(file, ISO_8859_1));
      } catch (NoSuchFileException absent) {
        return Optional.empty();
      } catch (IOException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw new UncheckedIOException(e);
        }
        LockSupport.parkNanos(RETRY.toNanos());
      }
    }
  }
}

package dev.steppe.agent.artifact;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Counts one download, or one unpacking, against the limits. */
final class ArtifactQuota {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final ArtifactSettings limits;
  private long bytes;
  private int files;

  ArtifactQuota(ArtifactSettings limits) {
    this.limits = limits;
  }

  void takeFile() throws InvalidArtifactException {
    if (++files > limits.maxFiles()) {
      throw new InvalidArtifactException(
          "it has more than the node's limit of %d files".formatted(limits.maxFiles()));
    }
  }

  void takeBytes(long count) throws InvalidArtifactException {
    bytes += count;
    if (bytes > limits.maxSize().toBytes()) {
      throw new InvalidArtifactException(
          "it is larger than the node's limit of %d bytes".formatted(limits.maxSize().toBytes()));
    }
  }

  /** Leaves the source open. */
  void copy(InputStream source, Path file) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    try (OutputStream target = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
      for (int length = source.read(buffer); length >= 0; length = source.read(buffer)) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException();
        }
        takeBytes(length);
        target.write(buffer, 0, length);
      }
    }
  }
}

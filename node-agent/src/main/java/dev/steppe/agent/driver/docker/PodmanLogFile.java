package dev.steppe.agent.driver.docker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The file in which Podman keeps a container's output. A full one is replaced by a new one, and
 * Podman's API then drops what it had not yet sent. This reads the old one to its end first.
 */
final class PodmanLogFile implements Closeable {
  /** A line has its time, its stream, whether it is full or partial, and its text. */
  private static final int PARTS = 4;

  private final Path path;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private InputStream content = InputStream.nullInputStream();
  private @Nullable Object opened;

  PodmanLogFile(Path path) {
    this.path = path;
  }

  /** Empty if the container logs elsewhere, or the agent may not read its file. */
  static Optional<PodmanLogFile> of(JsonNode container) {
    return Optional.of(Path.of(container.path("LogPath").asString("")))
        .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
        .map(PodmanLogFile::new);
  }

  /** The next message as the API would send it, or empty if there is none yet. */
  Optional<Frame> next() throws IOException {

    Optional<Frame> message = read();
    if (message.isPresent()) {
      return message;
    }
    Object current = identity();
    if (current == null || current.equals(opened)) {
      return Optional.empty();
    }
    // The old file may have grown until it was replaced.
    message = read();
    if (message.isPresent()) {
      return message;
    }
    content.close();
    content = new BufferedInputStream(Files.newInputStream(path));
    opened = current;
    line.reset();
    // It may have been replaced again between the look and the opening.
    if (!Objects.equals(identity(), current)) {
      content.close();
      content = InputStream.nullInputStream();
      opened = null;
    }
    return next();
  }

  @Override
  public void close() throws IOException {
    content.close();
  }

  private Optional<Frame> read() throws IOException {
    for (int next = content.read(); next >= 0; next = content.read()) {
      if (next != '\n') {
        line.write(next);
        continue;
      }
      String[] parts = line.toString(ISO_8859_1).split(" ", PARTS);
      line.reset();
      if (parts.length == PARTS) {
        String text = parts[0] + " " + parts[3] + (parts[2].equals("P") ? "" : "\n");
        return Optional.of(new Frame(parts[1].equals("stderr"), text.getBytes(ISO_8859_1)));
      }
    }
    return Optional.empty();
  }

  private @Nullable Object identity() throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    } catch (NoSuchFileException removed) {
      return null;
    }
  }
}

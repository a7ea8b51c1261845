package dev.steppe.cli.client.jobfile;

import dev.steppe.jobspec.hcl.function.FileAccess;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** This machine's disk, for the file functions of a job file. */
final class LocalFiles implements FileAccess {

  @Override
  public byte[] read(String path, int limit) throws IOException {
    return read(resolve(path), limit);
  }

  /** Fails with a message that says why, where the JDK's would give only the path. */
  static byte[] read(Path file, int limit) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a folder, not a file");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(limit);
    } catch (NoSuchFileException e) {
      throw new IOException("there is no file " + file, e);
    } catch (AccessDeniedException e) {
      throw new IOException("permission to read %s was denied".formatted(file), e);
    }
  }

  @Override
  public boolean exists(String path) throws IOException {
    return Files.isRegularFile(resolve(path));
  }

  @Override
  public List<String> list(String path, int depth, int limit) throws IOException {
    Path root = resolve(path);
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    Path real = root.toRealPath();
    try (Stream<Path> all = Files.walk(real, depth)) {
      return all.filter(Files::isRegularFile)
          .limit(limit)
          .map(file ->
              real.relativize(file).toString().replace(real.getFileSystem().getSeparator(), "/"))
          .toList();
    } catch (UncheckedIOException e) {
      throw new IOException("cannot list " + root, e);
    }
  }

  @Override
  public String absolute(String path) throws IOException {
    return parse(path).toAbsolutePath().normalize().toString();
  }

  @Override
  public String home() {
    return Objects.requireNonNullElseGet(
        System.getenv("HOME"), () -> System.getProperty("user.home"));
  }

  private Path resolve(String path) throws IOException {
    return parse(path.equals("~") || path.startsWith("~/") ? home() + path.substring(1) : path);
  }

  private static Path parse(String path) throws IOException {
    try {
      return Path.of(path);
    } catch (InvalidPathException e) {
      throw new IOException("not a valid path: " + e.getReason(), e);
    }
  }
}

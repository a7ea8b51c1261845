package dev.steppe.api.variable;

import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;

/** The file of keys that variables are encrypted with: one a line, each 32 bytes in base64. */
public final class KeyFile {
  /** The server's setting that names the file. */
  public static final String PROPERTY = "steppe.variables.key-file";

  private static final int KEY_BYTES = 32;
  private static final int MAX_BYTES = 64 << 10;

  private KeyFile() {}

  /** Makes a file with one new key, which only its owner can read, unless there is one. */
  public static Path createIfAbsent(Path file) {
    if (Files.exists(file)) {
      return file;
    }
    byte[] key = newKey();
    try {
      // A temporary file has mode 0600 from its first moment.
      Path unfinished = Files.createTempFile(file.toAbsolutePath().getParent(), "key", ".new");
      Files.writeString(
          unfinished,
          Base64.getEncoder().encodeToString(key) + "\n",
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
      return Files.move(unfinished, file);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot make the variable key file " + file, e);
    }
  }

  static byte[] newKey() {
    byte[] key = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(key);
    return key;
  }

  static List<byte[]> read(Path file) {
    List<byte[]> keys;
    try (InputStream content = Files.newInputStream(file)) {
      keys =
          SavedText.decode(file.toString(), content.readNBytes(MAX_BYTES))
              .lines()
              .map(String::strip)
              .filter(line -> !line.isEmpty() && !line.startsWith("#"))
              .map(Base64.getDecoder()::decode)
              .toList();
    } catch (IOException e) {
      throw new IllegalStateException(
          "Cannot read the variable key file %s (%s)."
              .formatted(file, e.getClass().getSimpleName()));
    } catch (IllegalArgumentException _) {
      keys = List.of();
    }
    if (keys.isEmpty() || keys.stream().anyMatch(key -> key.length != KEY_BYTES)) {
      throw new IllegalStateException(
          "Each line of the variable key file %s must be 32 bytes in base64, as `openssl rand -base64 32` prints."
              .formatted(file));
    }
    return keys;
  }
}

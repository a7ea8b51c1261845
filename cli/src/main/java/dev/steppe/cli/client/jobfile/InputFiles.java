package dev.steppe.cli.client.jobfile;

import dev.steppe.client.ClientException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.nio.file.Path;

/** Reads a file that the user named, where {@code -} is standard input. */
public final class InputFiles {
  public static final String STANDARD_INPUT = "-";

  /**
   * More than the server takes in one request, and little enough to refuse a wrong file quickly.
   */
  public static final int MAX_BYTES = 16 << 20;

  private InputFiles() {}

  public static byte[] bytes(String name) {
    try {
      byte[] bytes =
          name.equals(STANDARD_INPUT)
              ? System.in.readNBytes(MAX_BYTES + 1)
              : LocalFiles.read(Path.of(name), MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new ClientException(
            "%s is larger than the limit of %d MiB.".formatted(shown(name), MAX_BYTES >> 20));
      }
      return bytes;
    } catch (IOException e) {
      throw new ClientException("Cannot read %s: %s.".formatted(shown(name), e.getMessage()), e);
    }
  }

  /** The file's text, whichever way an editor saved it. */
  public static Source text(String name) {
    return new Source(shown(name), SavedText.decode(shown(name), bytes(name)));
  }

  private static String shown(String name) {
    return name.equals(STANDARD_INPUT) ? "<stdin>" : name;
  }

  /** A flag's value: what {@code @FILE} or {@code -} holds, or else the text itself. */
  public static String valueOrFile(String value) {
    if (value.equals(STANDARD_INPUT)) {
      return text(value).text();
    }
    return value.startsWith("@") ? text(value.substring(1)).text() : value;
  }
}

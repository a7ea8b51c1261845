package dev.steppe.jobspec.text;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Checks the files that hold certificates, keys and tokens. No error quotes their content. */
public final class CredentialFiles {
  /** Gives a file's bytes, which the core cannot do itself. */
  public interface Reader {
    byte[] read(String file) throws IOException;
  }

  /** PEM texts. With no authority, those of the JDK are trusted. */
  public record Pem(
      @Nullable String authority, @Nullable String certificate, @Nullable String key) {
    public boolean isEmpty() {
      return authority == null && certificate == null;
    }

    @Override
    public String toString() {
      return "Pem";
    }
  }

  private final Reader reader;

  public CredentialFiles(Reader reader) {
    this.reader = reader;
  }

  /** An empty name leaves that part out. */
  public Pem pem(String caFile, String certificateFile, String keyFile) throws IOException {
    if (certificateFile.isEmpty() != keyFile.isEmpty()) {
      throw new IllegalArgumentException("A certificate and key go together");
    }
    return new Pem(
        pemText("ca-file", caFile),
        pemText("certificate", certificateFile),
        pemText("key", keyFile));
  }

  /** The token, or else what the file holds now, so that it can be rotated. It may be empty. */
  public String consulToken(String token, String tokenFile) throws IOException {
    String current = (tokenFile.isEmpty() ? token : text("token-file", tokenFile)).strip();
    // An HTTP client would quote a bad header's value in its own error.
    if (!current.matches("\\p{Graph}*")) {
      throw new IOException("Consul's token must be one word of printable ASCII");
    }
    return current;
  }

  private @Nullable String pemText(String kind, String file) throws IOException {
    if (file.isEmpty()) {
      return null;
    }
    String text = text(kind, file);
    if (!text.contains("-----BEGIN")) {
      throw new IOException("The %s %s is not in PEM form".formatted(kind, file));
    }
    return text;
  }

  private String text(String kind, String file) throws IOException {
    try {
      return SavedText.decode(file, reader.read(file));
    } catch (IOException | UnreadableTextException e) {
      // Without its cause, which is all that a role that fails to start would print.
      throw new IOException(
          "Cannot read the %s %s (%s)".formatted(kind, file, e.getClass().getSimpleName()));
    }
  }
}

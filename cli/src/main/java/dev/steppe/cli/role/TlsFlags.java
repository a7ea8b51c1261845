package dev.steppe.cli.role;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The certificates of a server or a node. */
final class TlsFlags {
  private static final String AUTHORITY = "steppe.tls.ca-file";
  private static final String CERTIFICATE = "steppe.tls.cert-file";
  private static final String KEY = "steppe.tls.key-file";

  @Option(
      names = "-ca-cert",
      paramLabel = "FILE",
      description = "The authority of servers' and nodes' certificates. Default: NOMAD_CACERT.")
  @Nullable Path authority;

  @Option(names = "-tls-cert", paramLabel = "FILE", description = "Listen with this certificate.")
  @Nullable Path certificate;

  @Option(names = "-tls-key", paramLabel = "FILE", description = "The certificate's key.")
  @Nullable Path key;

  Map<String, Object> properties() {
    var properties = new HashMap<String, Object>();
    ConfigFlags.put(properties, AUTHORITY, System.getenv("NOMAD_CACERT"));
    ConfigFlags.put(properties, AUTHORITY, authority);
    ConfigFlags.put(properties, CERTIFICATE, certificate);
    ConfigFlags.put(properties, KEY, key);
    return properties;
  }

  /** Names a bad file at once. The libraries would take seconds, and not say which it was. */
  static void check(RoleSettings settings) {
    if (settings.get(CERTIFICATE).isPresent() != settings.get(KEY).isPresent()) {
      throw new SetupException("-tls-cert and -tls-key go together.");
    }
    settings.get(AUTHORITY).ifPresent(file -> require(file, "CERTIFICATE"));
    settings.get(CERTIFICATE).ifPresent(file -> require(file, "CERTIFICATE"));
    settings.get(KEY).ifPresent(file -> require(file, "PRIVATE KEY"));
  }

  private static void require(String file, String label) {
    try {
      if (!Files.readString(Path.of(file), ISO_8859_1).contains(label + "-----")) {
        throw new SetupException(
            "%s holds no %s in PEM form.".formatted(file, label.toLowerCase(Locale.ROOT)));
      }
    } catch (IOException e) {
      throw new SetupException("Cannot read " + file + ".", e);
    }
  }
}

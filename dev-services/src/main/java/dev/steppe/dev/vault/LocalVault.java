package dev.steppe.dev.vault;

import dev.steppe.dev.process.CondaForge;
import dev.steppe.dev.process.Daemon;
import dev.steppe.dev.process.Folders;
import dev.steppe.dev.process.Installation;
import dev.steppe.dev.process.Ports;
import dev.steppe.dev.process.Programs;
import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A Vault server on loopback, with its data and its keys in one folder that only this user can
 * read.
 */
public final class LocalVault implements AutoCloseable {
  private static final String STOP_SIGNAL = "TERM";
  private static final int USUAL_PORT = 8200;
  private static final int ACTIVE = 200;
  private static final int NOT_INITIALISED = 501;

  private final Path folder;
  private final URI address;
  private final Daemon daemon;

  private LocalVault(Path program, Path folder, int port) throws IOException {
    this.folder = folder;
    this.address = URI.create("http://127.0.0.1:" + port);
    Path config =
        Files.writeString(
            folder.resolve("config.hcl"),
            """
            disable_mlock = true
            storage "file" { path = "data" }
            listener "tcp" {
              address     = "127.0.0.1:%d"
              tls_disable = true
            }
            """
                .formatted(port));
    this.daemon =
        Daemon.start(
            "Vault",
            folder,
            List.of(program.toString(), "server", "-config=" + config),
            STOP_SIGNAL,
            () -> health() > 0);
  }

  /** Starts it sealed. Without a port it takes Vault's usual one, if that is free. */
  public static LocalVault start(Path program, Path given, OptionalInt port) {
    try {
      Path folder = Files.createDirectories(given).toRealPath();
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      Daemon.stopLeftover(folder, STOP_SIGNAL);
      return new LocalVault(
          program,
          folder,
          port.orElseGet(() -> Ports.claim(USUAL_PORT) ? USUAL_PORT : Ports.free()));
    } catch (IOException e) {
      throw new SetupException("Cannot set up Vault in %s: %s".formatted(given, e), e);
    }
  }

  /**
   * Finds the vault program: on PATH, else from conda-forge. {@code progress} is told before it is
   * installed.
   */
  public static Path locate(Consumer<String> progress) {
    return Programs.find("vault", Programs.path())
        .orElseGet(() -> {
          Path prefix = Folders.cache().resolve("vault");
          Installation.once(
              prefix,
              () -> {
                if (!CondaForge.install("Vault", Programs.path(), prefix, progress)) {
                  throw new SetupException(
                      "This needs `vault` on PATH, or micromamba to install it.");
                }
              });
          return prefix.resolve("bin/vault");
        });
  }

  /** Initialises it the first time, and unseals it. */
  public LocalVault unseal() {
    try {
      Path key = folder.resolve("unseal-key");
      if (health() == NOT_INITIALISED) {
        JsonNode made = put("sys/init", Map.of("secret_shares", 1, "secret_threshold", 1));
        Files.writeString(key, made.at("/keys/0").asString());
        Files.writeString(rootTokenFile(), made.path("root_token").asString());
      }
      JsonNode _ = put("sys/unseal", Map.of("key", Files.readString(key)));
      daemon.awaitReady(() -> health() == ACTIVE);
      return this;
    } catch (IOException e) {
      throw new SetupException("Cannot unseal the Vault in %s: %s".formatted(folder, e), e);
    }
  }

  public URI address() {
    return address;
  }

  public Path rootTokenFile() {
    return folder.resolve("root-token");
  }

  public String rootToken() throws IOException {
    return Files.readString(rootTokenFile());
  }

  /** The server's own process, while it runs. */
  public Optional<ProcessHandle> process() {
    return daemon.process();
  }

  @Override
  public void close() {
    daemon.close();
  }

  /** The status by which Vault tells its state, or 0 if it does not answer. */
  private int health() {
    try {
      return send(HttpRequest.newBuilder(address.resolve("/v1/sys/health"))).statusCode();
    } catch (IOException _) {
      return 0;
    }
  }

  private JsonNode put(String path, Map<String, Object> body) throws IOException {
    HttpResponse<String> answer =
        send(
            HttpRequest.newBuilder(address.resolve("/v1/" + path))
                .PUT(
                    HttpRequest.BodyPublishers.ofString(
                        JsonMapper.shared().writeValueAsString(body))));
    if (answer.statusCode() != ACTIVE) {
      throw new IOException("%s answers with status %d".formatted(path, answer.statusCode()));
    }
    return JsonMapper.shared().readTree(answer.body());
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws IOException {
    try (HttpClient http = HttpClient.newHttpClient()) {
      return http.send(
          request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SetupException("Interrupted while starting Vault", e);
    }
  }
}

package dev.steppe.dev.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * A server process that lives in a folder of its own and does not outlive this JVM, even one killed
 * with -9. The folder holds its log and its process id.
 */
public final class Daemon implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(50);

  private final String name;
  private final Path folder;
  private final Process tether;

  private Daemon(String name, Path folder, Process tether) {
    this.name = name;
    this.folder = folder;
    this.tether = tether;
  }

  /**
   * Starts a server, after stopping any that an earlier run left in the folder, and waits for it.
   *
   * @param folder a real path, which the command must mention: that is how a leftover is told from
   *     a stranger that has since been given the same process id
   * @param stopSignal the signal that shuts the server down cleanly and promptly, such as "TERM"
   */
  public static Daemon start(
      String name, Path folder, List<String> command, String stopSignal, BooleanSupplier ready)
      throws IOException {
    stopLeftover(folder, stopSignal);
    var tethered = new ArrayList<>(List.of("bash", "-c", tetherScript(), "tether"));
    tethered.add(pidFile(folder).toString());
    tethered.add(stopSignal);
    tethered.addAll(command);
    var builder =
        new ProcessBuilder(tethered)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.to(logFile(folder).toFile()));
    // The user's settings for their own PostgreSQL, Consul and Vault are not meant for ours.
    builder.environment().keySet().removeIf(key -> key.matches("PG.*|CONSUL_.*|VAULT_.*"));
    var daemon = new Daemon(name, folder, builder.start());
    daemon.awaitReady(ready);
    return daemon;
  }

  /** Stops the server that an earlier run left in this folder, if there is one. */
  public static void stopLeftover(Path folder, String stopSignal) {
    serverIn(folder)
        .ifPresent(server -> {
          Programs.succeeds(List.of("bash", "-c", "kill -s " + stopSignal + " " + server.pid()));
          awaitOrKill(folder, () -> serverIn(folder).isEmpty());
        });
  }

  /** Completes, with a line that says so, when the server has ended for whatever reason. */
  public CompletableFuture<String> onExit() {
    return tether.onExit().thenApply(_ -> "%s has stopped; see %s".formatted(name, log()));
  }

  /** The server's own process, while it runs. */
  public Optional<ProcessHandle> process() {
    return serverIn(folder);
  }

  /** The file that holds what the server printed since it was last started. */
  public Path log() {
    return logFile(folder);
  }

  /** Stops the server and waits until it has gone. */
  @Override
  public void close() {
    try {
      tether.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    awaitOrKill(folder, () -> !tether.isAlive() && serverIn(folder).isEmpty());
  }

  /** Waits for the condition, and stops the server if that is in vain. */
  public void awaitReady(BooleanSupplier ready) throws IOException {
    if (await(START_TIMEOUT, () -> !tether.isAlive() || ready.getAsBoolean()) && tether.isAlive()) {
      return;
    }
    String lastLine = Programs.lastLine(new String(Files.readAllBytes(log()), UTF_8));
    close();
    throw new SetupException("%s did not start: %s (see %s)".formatted(name, lastLine, log()));
  }

  private static void awaitOrKill(Path folder, BooleanSupplier gone) {
    if (!await(STOP_TIMEOUT, gone)) {
      serverIn(folder).ifPresent(ProcessHandle::destroyForcibly);
      await(STOP_TIMEOUT, gone);
    }
  }

  private static boolean await(Duration timeout, BooleanSupplier condition) {
    return Failsafe.with(
            RetryPolicy.<Boolean>builder()
                .handleIf((met, _) -> Objects.equals(met, false))
                .withDelay(POLL)
                .withMaxRetries(-1)
                .withMaxDuration(timeout)
                .build())
        .get(condition::getAsBoolean);
  }

  private static Optional<ProcessHandle> serverIn(Path folder) {
    try {
      return ProcessHandle.of(Long.parseLong(Files.readString(pidFile(folder)).strip()))
          .filter(found -> found.info().commandLine().orElse("").contains(folder.toString()));
    } catch (IOException | NumberFormatException noneRecorded) {
      return Optional.empty();
    }
  }

  private static Path pidFile(Path folder) {
    return folder.resolve("server.pid");
  }

  private static Path logFile(Path folder) {
    return folder.resolve("server.log");
  }

  private static String tetherScript() throws IOException {
    try (InputStream script = Daemon.class.getResourceAsStream("tether.sh")) {
      return new String(Objects.requireNonNull(script).readAllBytes(), UTF_8);
    }
  }
}

package dev.steppe.dev.consul;

import dev.steppe.dev.process.Daemon;
import dev.steppe.dev.process.SetupException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A Consul agent on loopback that is its own server, with its data in one folder. */
public final class LocalConsul implements AutoCloseable {
  private static final String STOP_SIGNAL = "TERM";

  private final Daemon daemon;
  private final URI address;

  private LocalConsul(Daemon daemon, URI address) {
    this.daemon = daemon;
    this.address = address;
  }

  /** Starts the agent, and returns once it has elected itself. */
  public static LocalConsul start(Path program, Path given, ConsulSettings settings) {
    try {
      Path folder = Files.createDirectories(given).toRealPath();
      var command = new ArrayList<>(List.of(program.toString()));
      command.addAll(settings.writeTo(folder));
      URI address = settings.address();
      return new LocalConsul(
          Daemon.start(
              "Consul", folder, command, STOP_SIGNAL, () -> ConsulProbe.hasLeader(address)),
          address);
    } catch (IOException e) {
      throw new SetupException("Cannot set up Consul in %s: %s".formatted(given, e), e);
    }
  }

  public URI address() {
    return address;
  }

  /** Completes, with a line that says so, when the agent has ended for whatever reason. */
  public CompletableFuture<String> onExit() {
    return daemon.onExit();
  }

  @Override
  public void close() {
    daemon.close();
  }
}

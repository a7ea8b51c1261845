package dev.steppe.testing;

import dev.steppe.dev.consul.LocalConsulSettings;
import dev.steppe.dev.process.Folders;
import dev.steppe.dev.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;

/** A real Consul agent that a test may stop and restart. Its address never changes. */
public final class TestConsul implements AutoCloseable {
  /** Starts an agent, and returns what stops it. */
  @FunctionalInterface
  interface Starter {
    Runnable start(Path folder, LocalConsulSettings settings);
  }

  private final Path folder;
  private final LocalConsulSettings settings;
  private final Starter starter;
  private Runnable stopper = () -> {};

  TestConsul(Path folder, String extraHcl, Starter starter) {
    int port = Ports.free();
    this.folder = folder;
    this.settings = LocalConsulSettings.of("test-" + port, port, extraHcl);
    this.starter = starter;
  }

  /** The agent's plain HTTP address, such as {@code http://127.0.0.1:12345}. */
  public URI address() {
    return settings.address();
  }

  /** The agent's name in the catalog. */
  public String nodeName() {
    return settings.nodeName();
  }

  /** Stops the agent and keeps its data. */
  public synchronized void stop() {
    stopper.run();
    stopper = () -> {};
  }

  /** Stops the agent if it runs, and starts it with the data it had. */
  public synchronized void restart() {
    stop();
    stopper = starter.start(folder, settings);
  }

  /** Stops the agent if it runs, and starts it with no data. */
  public synchronized void restartEmpty() {
    close();
    restart();
  }

  /** Stops the agent and deletes its data. */
  @Override
  public synchronized void close() {
    stop();
    try {
      Folders.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

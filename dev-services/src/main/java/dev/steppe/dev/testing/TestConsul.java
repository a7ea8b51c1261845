package dev.steppe.dev.testing;

import dev.steppe.dev.consul.ConsulBinary;
import dev.steppe.dev.consul.ConsulSettings;
import dev.steppe.dev.consul.LocalConsul;
import dev.steppe.dev.process.Folders;
import dev.steppe.dev.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A real Consul agent that a test may stop and restart. Its address never changes. */
public final class TestConsul implements AutoCloseable {
  private final Path folder;
  private final ConsulSettings settings;
  private @Nullable LocalConsul running;

  TestConsul(Path folder, String extraHcl) {
    int port = Ports.free();
    this.folder = folder;
    this.settings = ConsulSettings.of("test-" + port, port, extraHcl);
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
    if (running != null) {
      running.close();
      running = null;
    }
  }

  /** Stops the agent if it runs, and starts it with the data it had. */
  public synchronized void restart() {
    stop();
    running = LocalConsul.start(ConsulBinary.locate(System.err::println), folder, settings);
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

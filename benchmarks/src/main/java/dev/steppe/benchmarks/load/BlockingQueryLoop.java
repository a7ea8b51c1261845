package dev.steppe.benchmarks.load;

import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;

/**
 * A client that keeps one blocking query open. It receives each answer whole, and reads its index.
 */
final class BlockingQueryLoop {
  private static final Duration TIMEOUT = Duration.ofMinutes(6);

  private final Server server;
  private final Connection connection;
  private final String path;
  private volatile long index;

  /** Reads once. */
  BlockingQueryLoop(Server server, String path) {
    this.server = server;
    this.path = path;
    this.connection = new Connection(server.address());
    read();
  }

  void start(ClientThreads clients) {
    clients.repeat(this::read);
  }

  private void read() {
    // Clients that do not know of each other do not run out together.
    long wait = Protocol.scattered(Duration.ofMinutes(5)).toSeconds();
    var answer =
        server
            .retries()
            .get(() ->
                Server.accepted(
                    connection.call(
                        "GET",
                        "%s?wait=%ds&index=%d".formatted(path, wait, index),
                        server.authorization(),
                        new byte[0],
                        TIMEOUT)));
    index = Long.parseLong(Objects.requireNonNull(answer.headers().get("x-nomad-index")));
  }

  /** Hangs up, so that what its connection holds can be counted when it waits. */
  void disconnect() {
    try {
      connection.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String path() {
    return path;
  }

  /** The index of the last answer. */
  long index() {
    return index;
  }
}

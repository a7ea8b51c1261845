package dev.steppe.benchmarks.load;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.Stream;

/** Connections that the nodes share for short calls, as they would behind a proxy. */
final class ConnectionPool {
  private final BlockingDeque<Connection> idle = new LinkedBlockingDeque<>();

  ConnectionPool(URI server, int size) {
    Stream.generate(() -> new Connection(server)).limit(size).forEach(idle::add);
  }

  Connection.Answer post(String target, String headers, byte[] body, Duration timeout)
      throws IOException, InterruptedException {
    Connection connection = idle.takeFirst();
    try {
      return connection.call("POST", target, headers, body, timeout);
    } catch (EOFException | SocketException closedWhileIdle) {
      return connection.call("POST", target, headers, body, timeout);
    } finally {
      idle.addFirst(connection);
    }
  }
}

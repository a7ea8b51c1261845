package dev.steppe.dev.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A loopback port for an HTTP server on a private socket, open to this user and root alone. */
public final class OwnerGate implements AutoCloseable {
  private static final int BUFFER_BYTES = 16 * 1024;
  private static final int BACKLOG = 1024;
  private static final String FORBIDDEN =
      "HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
          .formatted(LocalUsers.REFUSAL.length(), LocalUsers.REFUSAL);

  private final ServerSocketChannel listener;
  private final Path folder;

  private OwnerGate(ServerSocketChannel listener, Path folder) {
    this.listener = listener;
    this.folder = folder;
  }

  public static OwnerGate open(int port) {
    try {
      // Private, and short enough for a socket's path, which a data folder need not be.
      Path folder = Files.createTempDirectory(Path.of("/tmp"), "steppe-");
      var address = new InetSocketAddress(Inet4Address.ofLiteral("127.0.0.1"), port);
      var gate = new OwnerGate(ServerSocketChannel.open().bind(address, BACKLOG), folder);
      Thread.startVirtualThread(gate::accept);
      return gate;
    } catch (IOException e) {
      throw new SetupException("Cannot listen on port %d: %s".formatted(port, e), e);
    }
  }

  /** Where the server is to listen. */
  public Path socket() {
    return folder.resolve("http.sock");
  }

  @Override
  public void close() throws IOException {
    listener.close();
    Folders.delete(folder);
  }

  private void accept() {
    while (listener.isOpen()) {
      try {
        SocketChannel client = listener.accept();
        Thread.startVirtualThread(() -> serve(client));
      } catch (IOException closedOrGone) {
        // The loop's condition tells which.
      }
    }
  }

  private void serve(SocketChannel client) {
    try (client) {
      if (!LocalUsers.isOwn(
          (InetSocketAddress) client.getRemoteAddress(),
          (InetSocketAddress) client.getLocalAddress())) {
        // Closing with the request unread would reset the connection, and lose the answer.
        client.read(ByteBuffer.allocate(BUFFER_BYTES));
        client.write(UTF_8.encode(FORBIDDEN));
        return;
      }
      client.setOption(StandardSocketOptions.TCP_NODELAY, true);
      try (SocketChannel server = SocketChannel.open(UnixDomainSocketAddress.of(socket()))) {
        Thread.startVirtualThread(() -> copy(client, server));
        copy(server, client);
      }
    } catch (IOException eitherSideIsAway) {
      // The client sees its connection close, as it would without the gate.
    }
  }

  private static void copy(SocketChannel from, SocketChannel to) {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    try {
      try {
        while (from.read(buffer.clear()) >= 0) {
          buffer.flip();
          while (buffer.hasRemaining()) {
            to.write(buffer);
          }
        }
      } finally {
        to.shutdownOutput();
      }
    } catch (IOException eitherSideLeft) {
      // The usual end of a connection.
    }
  }
}

package dev.steppe.agent.socket;

import dev.steppe.agent.concurrent.Threads;
import dev.steppe.agent.storage.ConfinedPaths;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sockets and threads that serve one run of a task, and end together. */
public final class Listeners implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Listeners.class);
  private static final int MAX_CONNECTIONS = 64;
  private static final Duration RETRY = Duration.ofMillis(200);

  /** Serves one connection, which is closed afterwards. */
  public interface Handler {
    void serve(SocketChannel connection) throws IOException, InterruptedException;
  }

  private final Threads threads = new Threads();
  private final List<ServerSocketChannel> sockets = new CopyOnWriteArrayList<>();

  public void onPort(String address, int port, Handler handler) throws IOException {
    ServerSocketChannel socket = ServerSocketChannel.open();
    sockets.add(socket);
    socket.bind(new InetSocketAddress(address, port));
    spawn(() -> accept(socket, handler));
  }

  /** Listens at a path in the allocation, for a task of any user. */
  public void inAllocation(ConfinedPaths allocation, Path path, Handler handler)
      throws IOException {
    allocation.put(
        path,
        draft -> {
          onFile(draft, handler);
          Files.setAttribute(draft, "unix:mode", 0666);
        });
  }

  /** A socket's path may have only about 100 bytes, so it is bound by way of a short link. */
  public void onFile(Path file, Handler handler) throws IOException {
    ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    sockets.add(socket);
    Path shortcut = Files.createTempDirectory(Path.of("/tmp"), "s");
    Path link = shortcut.resolve("d");
    try {
      Files.createSymbolicLink(link, file.toAbsolutePath().getParent());
      socket.bind(UnixDomainSocketAddress.of(link.resolve(file.getFileName())));
    } finally {
      Files.deleteIfExists(link);
      Files.delete(shortcut);
    }
    spawn(() -> accept(socket, handler));
  }

  public void spawn(Threads.Work work) {
    threads.start(() -> {
      try {
        work.run();
      } catch (IOException e) {
        log.debug("A task's connection ended: {}", e.toString());
      }
    });
  }

  @Override
  public void close() {
    for (ServerSocketChannel socket : sockets) {
      try {
        socket.close();
      } catch (IOException e) {
        log.warn("Cannot close a socket: {}", e.toString());
      }
    }
    threads.interrupt();
  }

  private void accept(ServerSocketChannel socket, Handler handler) throws InterruptedException {
    var room = new Semaphore(MAX_CONNECTIONS);
    while (socket.isOpen()) {
      room.acquire();
      try {
        SocketChannel connection = socket.accept();
        spawn(() -> {
          try (connection) {
            handler.serve(connection);
          } finally {
            room.release();
          }
        });
      } catch (IOException shortOfDescriptors) {
        room.release();
        Thread.sleep(RETRY);
      }
    }
  }
}

package dev.steppe.e2e.faults;

import dev.steppe.testing.TestServices;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import javax.net.ServerSocketFactory;

/** A TCP proxy on loopback, which can do to connections what a network can. */
public final class FaultProxy implements AutoCloseable {
  private enum State {
    OPEN,
    CUT,
    SILENT
  }

  static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  private final IntSupplier target;
  private final ServerSocket listener;
  private final Set<Passage> passages = ConcurrentHashMap.newKeySet();
  private volatile State state = State.OPEN;
  private volatile Duration delay = Duration.ZERO;

  /** The target's port is asked for each connection, as a restart may change it. */
  public FaultProxy(IntSupplier target) {
    this(target, ServerSocketFactory.getDefault());
  }

  /** With a factory of TLS sockets, it ends TLS as a load balancer does. */
  public FaultProxy(IntSupplier target, ServerSocketFactory sockets) {
    this.target = target;
    try {
      listener = sockets.createServerSocket(TestServices.freePort(), 0, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.startVirtualThread(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  URI address() {
    return URI.create("http://127.0.0.1:" + port());
  }

  /** Closes every connection, and each new one. */
  public void cut() {
    state = State.CUT;
    passages.forEach(Passage::close);
  }

  /** Drops all that is sent. These connections never work again, and neither end is told. */
  public void silence() {
    state = State.SILENT;
    passages.forEach(passage -> passage.silent = true);
  }

  void delay(Duration eachWay) {
    delay = eachWay;
  }

  /** New connections work again. */
  public void mend() {
    state = State.OPEN;
    delay = Duration.ZERO;
  }

  /** Whether the connection that the target sees coming from this port is one of ours. */
  boolean carries(int clientPort) {
    return passages.stream().anyMatch(passage -> passage.far.getLocalPort() == clientPort);
  }

  @Override
  public void close() {
    closeQuietly(listener);
    cut();
  }

  private void accept() {
    try {
      while (true) {
        var passage = new Passage(listener.accept());
        passages.add(passage);
        Thread.startVirtualThread(passage::serve);
      }
    } catch (IOException closed) {
      cut();
    }
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException alreadyBroken) {
      // It is closed all the same.
    }
  }

  private final class Passage {
    private final Socket near;
    private final Socket far = new Socket();
    private volatile boolean silent;

    Passage(Socket near) {
      this.near = near;
    }

    void serve() {
      if (state == State.CUT) {
        close();
      } else if (state == State.SILENT) {
        silent = true;
      } else {
        try {
          far.connect(new InetSocketAddress(LOOPBACK, target.getAsInt()));
          Thread.startVirtualThread(() -> relay(far, near));
          relay(near, far);
        } catch (IOException targetIsDown) {
          close();
        }
      }
    }

    private void relay(Socket from, Socket to) {
      byte[] buffer = new byte[1 << 16];
      try {
        to.setTcpNoDelay(true);
        for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
          if (delay.isPositive()) {
            Thread.sleep(delay);
          }
          if (!silent) {
            to.getOutputStream().write(buffer, 0, length);
          }
        }
      } catch (IOException | InterruptedException ended) {
        // Passed on below, as an orderly end is.
      }
      if (!silent) {
        close();
      }
    }

    void close() {
      closeQuietly(near);
      closeQuietly(far);
      passages.remove(this);
    }
  }
}

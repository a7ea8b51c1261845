package dev.steppe.dev.process;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on 127.0.0.1. */
public final class Ports {
  // Below the ports given to tasks (from 20000) and to outgoing connections (from 32768), so that
  // neither takes a port between our choosing it and a server binding it.
  private static final int FIRST = 10_000;
  private static final int END = 20_000;
  private static final int ATTEMPTS = 1_000;

  private static final InetAddress LOOPBACK = Inet4Address.ofLiteral("127.0.0.1");
  private static final Set<Integer> handedOut = ConcurrentHashMap.newKeySet();

  private Ports() {}

  /** Returns a port that nothing listens on, and that this JVM has not returned before. */
  public static int free() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      if (claim(port)) {
        return port;
      }
    }
    throw new SetupException("No port from %d to %d is free on 127.0.0.1.".formatted(FIRST, END));
  }

  /** Takes this port for the caller, if it is free and this JVM has not given it to another. */
  public static boolean claim(int port) {
    return isFree(port) && handedOut.add(port);
  }

  private static boolean isFree(int port) {
    try (var _ = new ServerSocket(port, 1, LOOPBACK);
        var _ = new DatagramSocket(port, LOOPBACK)) {
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}

package dev.steppe.dev.consul;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;

/** Asks a Consul agent whether it can take writes. The question needs no token. */
public final class ConsulProbe {
  private static final int TIMEOUT_MILLIS = 10_000;

  private ConsulProbe() {}

  public static boolean hasLeader(URI agent) {
    try {
      URLConnection connection =
          agent.resolve("/v1/status/leader").toURL().openConnection(Proxy.NO_PROXY);
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream body = connection.getInputStream()) {
        return new String(body.readNBytes(256), UTF_8).strip().matches("\".+:\\d+\"");
      }
    } catch (IOException unreachable) {
      return false;
    }
  }
}

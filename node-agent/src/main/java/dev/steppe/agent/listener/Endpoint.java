package dev.steppe.agent.listener;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.steppe.agent.host.TlsSettings;
import dev.steppe.jobspec.text.HostPort;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where the listener is.
 *
 * @param advertised the node's address, at which servers reach it
 */
public record Endpoint(Settings settings, String advertised, TlsSettings tls) {
  private static final int MAX_PORT = 65535;

  /**
   * Under {@code steppe.agent.listener}.
   *
   * @param bind if absent, the node's address
   * @param port 0 for any free one
   */
  public record Settings(@Nullable InetAddress bind, int port) {
    public Settings {
      if (port < 0 || port > MAX_PORT) {
        throw new IllegalArgumentException("The listener's port must be from 0 to 65535");
      }
    }
  }

  /** Binds, and leaves the starting to the caller. */
  HttpServer open() throws IOException {
    InetAddress host =
        Objects.requireNonNullElseGet(settings.bind(), () -> InetAddress.ofLiteral(advertised));
    var address = new InetSocketAddress(host, settings.port());
    try {
      if (tls.certFile() == null) {
        return HttpServer.create(address, 0);
      }
      var configurator = new HttpsConfigurator(tls.context());
      HttpsServer server = HttpsServer.create(address, 0);
      server.setHttpsConfigurator(configurator);
      return server;
    } catch (BindException e) {
      throw new IllegalArgumentException(
          "Cannot listen on %s, port %d: %s"
              .formatted(host.getHostAddress(), settings.port(), e.getMessage()));
    }
  }

  String url(int port) {
    return (tls.certFile() == null ? "http://" : "https://") + HostPort.of(advertised, port);
  }
}

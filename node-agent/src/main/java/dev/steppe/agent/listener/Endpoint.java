package dev.steppe.agent.listener;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.steppe.agent.host.TlsSettings;
import dev.steppe.agent.tls.Credential;
import dev.steppe.jobspec.text.CredentialFiles;
import dev.steppe.jobspec.text.HostPort;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where the listener is.
 *
 * @param advertised the node's address, at which servers reach it
 */
public record Endpoint(Settings settings, String advertised, TlsSettings tls) {
  private static final int MAX_PORT = 65535;

  /** As RFC 5280 writes it. */
  private static final Instant NO_EXPIRY = Instant.parse("9999-12-31T23:59:59Z");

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

  /**
   * A server that is bound and not yet started.
   *
   * @param certificate the one that the node made for itself, if it did
   */
  record Bound(HttpServer server, String url, @Nullable String certificate) {}

  Bound open() throws IOException {
    InetAddress reached = InetAddress.ofLiteral(advertised);
    var address =
        new InetSocketAddress(
            Objects.requireNonNullElse(settings.bind(), reached), settings.port());
    try {
      if (tls.certFile() != null) {
        return secure(address, tls.context(), null);
      }
      if (tls.caFile() == null
          && reached.isLoopbackAddress()
          && address.getAddress().isLoopbackAddress()) {
        HttpServer server = HttpServer.create(address, 0);
        return new Bound(server, url("http", server), null);
      }
      // The key never leaves memory. Servers trust it for this node alone, until its next agent
      // joins.
      Credential own = Credential.selfSigned(advertised, NO_EXPIRY);
      var pem = new CredentialFiles.Pem(null, own.certificatePem(), own.keyPem());
      return secure(address, TlsSettings.context(pem), pem.certificate());
    } catch (BindException e) {
      throw new IllegalArgumentException(
          "Cannot listen on %s, port %d: %s"
              .formatted(address.getAddress().getHostAddress(), settings.port(), e.getMessage()));
    }
  }

  private Bound secure(InetSocketAddress address, SSLContext context, @Nullable String certificate)
      throws IOException {
    HttpsServer server = HttpsServer.create(address, 0);
    server.setHttpsConfigurator(new HttpsConfigurator(context));
    return new Bound(server, url("https", server), certificate);
  }

  private String url(String scheme, HttpServer server) {
    return scheme + "://" + HostPort.of(advertised, server.getAddress().getPort());
  }
}

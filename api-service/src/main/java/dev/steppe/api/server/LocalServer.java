package dev.steppe.api.server;

import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Objects;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.server.Ssl;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** This server, as others reach it. */
@Component
public class LocalServer {
  static final String VERSION =
      Objects.requireNonNullElse(
          LocalServer.class.getPackage().getImplementationVersion(), "development");

  private final Environment settings;
  private final String host;

  LocalServer(Environment settings) throws UnknownHostException {
    this.settings = settings;
    String advertised = settings.getProperty("steppe.advertise", "");
    String bound = settings.getRequiredProperty("server.address");
    if (!advertised.isEmpty()) {
      host = advertised;
    } else if (InetAddress.getByName(bound).isAnyLocalAddress()) {
      host = InetAddress.getLocalHost().getHostName();
    } else {
      host = bound;
    }
  }

  /** Known once the server listens. */
  public URI address() {
    String scheme = isSecure() ? "https" : "http";
    return URI.create(scheme + "://" + member().authority());
  }

  public Member member() {
    return new Member(
        host, settings.getProperty("local.server.port", Integer.class, 0), VERSION, true);
  }

  boolean isSecure() {
    return Ssl.isEnabled(Binder.get(settings).bind("server.ssl", Ssl.class).orElse(null));
  }
}

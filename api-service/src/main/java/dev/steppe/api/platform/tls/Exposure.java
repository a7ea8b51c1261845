package dev.steppe.api.platform.tls;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.server.Ssl;
import org.springframework.core.env.Environment;

/** What protects a server's traffic from the network. */
public final class Exposure {
  public static final String BEHIND = "steppe.http.behind";

  private static final String PROXY = "proxy";
  private static final String PRIVATE_NETWORK = "private-network";

  private Exposure() {}

  public static boolean isBehindProxy(Environment settings) {
    return settings.getProperty(BEHIND, "").equals(PROXY);
  }

  /** Refuses settings by which tokens would cross a network in clear. */
  public static void check(Environment settings) {
    String behind = settings.getProperty(BEHIND, "");
    if (behind.equals(PROXY) || behind.equals(PRIVATE_NETWORK)) {
      return;
    }
    if (!behind.isEmpty()) {
      throw new IllegalArgumentException(
          "-behind (%s) must be %s or %s.".formatted(BEHIND, PROXY, PRIVATE_NETWORK));
    }
    Binder binder = Binder.get(settings);
    Ssl ssl = binder.bind("server.ssl", Ssl.class).orElse(null);
    requireTls(binder, "server.address", ssl);
    int managementPort = binder.bind("management.server.port", Integer.class).orElse(-1);
    if (managementPort >= 0
        && managementPort != binder.bind("server.port", Integer.class).orElse(-1)) {
      requireTls(
          binder,
          "management.server.address",
          binder.bind("management.server.ssl", Ssl.class).orElse(ssl));
    }
  }

  private static void requireTls(Binder binder, String setting, @Nullable Ssl ssl) {
    InetAddress address =
        binder.bind(setting, InetAddress.class).orElse(InetAddress.ofLiteral("0.0.0.0"));
    if (!address.isLoopbackAddress() && !Ssl.isEnabled(ssl)) {
      throw new IllegalArgumentException(
          ("%s is %s, where tokens would cross the network in clear. Make a certificate with `steppe tls ca create` and `steppe tls cert create -server`, and pass -tls-cert and -tls-key."
                  + " If a proxy or a private network covers this server, say so with -behind=proxy or -behind=private-network (%s).")
              .formatted(setting, address.getHostAddress(), BEHIND));
    }
  }
}

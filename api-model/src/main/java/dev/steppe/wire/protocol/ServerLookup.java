package dev.steppe.wire.protocol;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** An address such as {@code consul://steppe}, which stands for that service's healthy servers. */
public record ServerLookup(String service) {
  /** The key of a server's service metadata that says whether it speaks TLS. */
  public static final String SECURE = "secure";

  private static final Pattern ADDRESS = Pattern.compile("consul://([A-Za-z0-9-]+)/?");

  /** Empty for any other kind of address. */
  public static Optional<ServerLookup> of(String address) {
    Matcher matcher = ADDRESS.matcher(address);
    return matcher.matches() ? Optional.of(new ServerLookup(matcher.group(1))) : Optional.empty();
  }

  /** The servers in Consul's answer. Each is asked over TLS, whatever its registration says. */
  public static List<URI> servers(JsonNode answer) {
    var servers = new ArrayList<URI>();
    for (JsonNode entry : answer) {
      JsonNode service = entry.path("Service");
      if (service.path("Meta").has(SECURE)) {
        address(service.path("Address").asString(""), service.path("Port").asInt(0))
            .ifPresent(servers::add);
      }
    }
    return servers;
  }

  /**
   * Why a caller with no authority of its own cannot use this. A public one vouches for anyone's
   * host.
   */
  public String needsAuthority() {
    return "Others can register the service %s in Consul, so consul://%s needs the authority of the servers' certificates. Name it with -ca-cert or NOMAD_CACERT, or list the servers' URLs instead."
        .formatted(service, service);
  }

  private static Optional<URI> address(String host, int port) {
    try {
      return Optional.of(new URI("https", null, host, port, null, null, null))
          .filter(address -> address.getHost() != null && port > 0);
    } catch (URISyntaxException notAServer) {
      return Optional.empty();
    }
  }
}

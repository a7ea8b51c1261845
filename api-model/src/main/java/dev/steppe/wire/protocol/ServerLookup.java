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

  /**
   * The servers in Consul's answer.
   *
   * @param tlsOnly whether the caller has an authority to trust, and so must not be talked out of
   *     TLS by whoever registered the service
   */
  public static List<URI> servers(JsonNode answer, boolean tlsOnly) {
    var servers = new ArrayList<URI>();
    for (JsonNode entry : answer) {
      JsonNode service = entry.path("Service");
      String secure = service.path("Meta").path(SECURE).asString("");
      String scheme = tlsOnly || secure.equals("true") ? "https" : "http";
      String host = service.path("Address").asString("");
      if (!secure.isEmpty()) {
        address(scheme, host, service.path("Port").asInt(0)).ifPresent(servers::add);
      }
    }
    return servers;
  }

  private static Optional<URI> address(String scheme, String host, int port) {
    try {
      return Optional.of(new URI(scheme, null, host, port, null, null, null))
          .filter(address -> address.getHost() != null && port > 0);
    } catch (URISyntaxException notAServer) {
      return Optional.empty();
    }
  }
}

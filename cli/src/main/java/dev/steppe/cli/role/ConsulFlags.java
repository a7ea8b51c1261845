package dev.steppe.cli.role;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a role reaches Consul. The token comes from the environment, never from a command line. */
final class ConsulFlags {
  static final String TOKEN_HELP = "An ACL token for Consul is read from CONSUL_HTTP_TOKEN.";

  /** The variables of Consul's own CLI. */
  private static final Map<String, String> PROPERTY_BY_VARIABLE =
      Map.of(
          "CONSUL_HTTP_TOKEN", "token",
          "CONSUL_HTTP_TOKEN_FILE", "token-file",
          "CONSUL_CACERT", "ca-file",
          "CONSUL_CLIENT_CERT", "client-cert",
          "CONSUL_CLIENT_KEY", "client-key");

  private ConsulFlags() {}

  static Map<String, Object> properties(@Nullable URI agent) {
    var properties = new HashMap<String, Object>();
    if (agent != null) {
      properties.put("steppe.consul.address", agent.toString());
    }
    PROPERTY_BY_VARIABLE.forEach((variable, property) -> {
      String value = System.getenv(variable);
      if (value != null && !value.isEmpty()) {
        properties.put("steppe.consul." + property, value);
      }
    });
    return properties;
  }
}

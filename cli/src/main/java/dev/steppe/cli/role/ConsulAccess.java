package dev.steppe.cli.role;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a role reaches Consul. The token comes from the environment, never from a command line. */
final class ConsulAccess {
  static final String TOKEN_HELP = "An ACL token for Consul is read from CONSUL_HTTP_TOKEN.";

  private ConsulAccess() {}

  static Map<String, Object> properties(@Nullable URI agent) {
    var properties = new HashMap<String, Object>();
    if (agent != null) {
      properties.put("steppe.consul.address", agent.toString());
    }
    String token = System.getenv("CONSUL_HTTP_TOKEN");
    if (token != null) {
      properties.put("steppe.consul.token", token);
    }
    return properties;
  }
}

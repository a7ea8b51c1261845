package dev.steppe.cli.client;

import dev.steppe.client.ApiException;
import dev.steppe.client.CertificateAuthority;
import dev.steppe.client.Servers;
import dev.steppe.consul.ConsulAccess;
import dev.steppe.consul.ConsulClient;
import dev.steppe.consul.ConsulException;
import dev.steppe.wire.protocol.ServerLookup;
import java.net.URI;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Finds servers through the Consul agent that the variables of Consul's own CLI name. */
public final class ConsulDiscovery implements Servers.Discovery {
  private final Map<String, String> environment;

  public ConsulDiscovery(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public List<URI> find(ServerLookup lookup) {
    String given = variable("CONSUL_HTTP_ADDR").replaceAll("/+$", "");
    String host = given.isEmpty() ? "127.0.0.1:8500" : given;
    String agent = host.contains("://") ? host : "http://" + host;
    var authority = new CertificateAuthority(variable("CONSUL_CACERT"));
    SSLContext tls = agent.startsWith("https:") ? authority.context() : null;
    try (var access = new ConsulAccess(tls, () -> variable("CONSUL_HTTP_TOKEN").strip())) {
      List<URI> found =
          ServerLookup.servers(new ConsulClient(agent, access).passingInstances(lookup.service()));
      if (found.isEmpty()) {
        throw noServer(agent, "it lists no healthy one", null);
      }
      return found;
    } catch (ConsulException e) {
      throw noServer(agent, e.reason(), e);
    }
  }

  private static ApiException noServer(String agent, String why, @Nullable Exception cause) {
    return new ApiException(
        "No server was found in Consul at %s (%s). Check CONSUL_HTTP_ADDR.".formatted(agent, why),
        cause);
  }

  private String variable(String name) {
    return environment.getOrDefault(name, "");
  }
}

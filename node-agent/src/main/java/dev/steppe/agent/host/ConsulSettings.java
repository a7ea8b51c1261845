package dev.steppe.agent.host;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the node reaches its Consul agent, under {@code steppe.consul}.
 *
 * @param address absent on a node that has none
 * @param tokenFile read for each request, so that the token can be rotated
 * @param templateToken what templates read with. Any job on the node can use it, so it is never the
 *     token that registers services
 */
public record ConsulSettings(
    @Nullable URI address,
    @DefaultValue("") String token,
    @Nullable Path tokenFile,
    @DefaultValue("") String templateToken,
    @Nullable Path templateTokenFile,
    @Nullable Path caFile,
    @Nullable Path clientCert,
    @Nullable Path clientKey) {

  @Override
  public String toString() {
    return "Consul at " + address;
  }
}

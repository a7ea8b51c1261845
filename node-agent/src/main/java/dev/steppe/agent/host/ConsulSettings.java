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
 */
public record ConsulSettings(
    @Nullable URI address,
    @DefaultValue("") String token,
    @Nullable Path tokenFile,
    @Nullable Path caFile,
    @Nullable Path clientCert,
    @Nullable Path clientKey) {

  @Override
  public String toString() {
    return "Consul at " + address;
  }
}

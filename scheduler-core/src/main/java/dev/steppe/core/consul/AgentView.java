package dev.steppe.core.consul;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What a Consul agent showed of one allocation at one time.
 *
 * @param credential a fingerprint of the ACL token that writes will carry, or "" for none
 */
public record AgentView(
    List<HeldService> services, Catalog catalog, String credential, Instant at) {

  public AgentView {
    services = List.copyOf(services);
  }

  public Optional<HeldService> service(String id) {
    return services.stream().filter(service -> service.id().equals(id)).findFirst();
  }
}

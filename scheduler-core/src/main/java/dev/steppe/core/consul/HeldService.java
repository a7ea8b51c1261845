package dev.steppe.core.consul;

import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.ServiceInstance;
import java.util.List;
import java.util.Optional;

/**
 * A service as a Consul agent holds it.
 *
 * @param fields what the agent shows of it, which is neither its task nor its checks' definitions
 * @param checks only those that this cluster made
 */
public record HeldService(ServiceInstance fields, List<Check> checks) {

  /** All that an agent shows of a check. Its definition is known only by the mark in its notes. */
  public record Check(
      String id,
      String name,
      String serviceName,
      String type,
      String notes,
      Verdict status,
      String output) {}

  public HeldService {
    checks = List.copyOf(checks);
  }

  public String id() {
    return fields.id();
  }

  Optional<Check> check(String id) {
    return checks.stream().filter(check -> check.id().equals(id)).findFirst();
  }
}

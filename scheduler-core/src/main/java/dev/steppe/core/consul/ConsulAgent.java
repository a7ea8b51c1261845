package dev.steppe.core.consul;

import dev.steppe.core.cluster.NodeProfile;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Consul agent that nodes name.
 *
 * @param host for a loopback URL, which leads to another agent on every machine: the address of the
 *     machine that is meant
 */
public record ConsulAgent(String url, @Nullable String host) {
  /** Tells the sync workers the ID of an agent whose desired registrations changed. */
  public static final String DESIRED_CHANNEL = "steppe_consul_desired";

  /** Tells the servers that allocations have been queued for their service health. */
  public static final String HEALTH_CHANNEL = "steppe_service_health";

  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)https?://(localhost|127(\\.[0-9]+){3}|\\[::1])(:[0-9]+)?(/.*)?");

  public static Optional<ConsulAgent> of(NodeProfile node) {
    return Optional.ofNullable(node.consulAddress())
        .map(address -> address.contains("://") ? address : "http://" + address)
        .map(url -> url.replaceAll("/+$", ""))
        .map(url -> new ConsulAgent(url, LOOPBACK.matcher(url).matches() ? node.address() : null));
  }

  public String id() {
    return host == null ? url : url + " on " + host;
  }
}

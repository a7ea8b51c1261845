package dev.steppe.core.consul;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Consul agent that nodes name, as one lease covers it.
 *
 * @param host for a loopback URL, which leads to another agent on every machine: the address of the
 *     machine that is meant
 * @param node if a node runs the sync loop itself: the node whose registrations are meant. Nodes
 *     that share an agent have a lease each
 */
public record ConsulAgent(String url, @Nullable String host, @Nullable UUID node) {
  /** The attribute by which a node says that it runs the sync loop itself. */
  public static final String SYNCED_BY_NODE = "consul.sync";

  /** Tells the sync workers the ID of an agent whose desired registrations changed. */
  public static final String DESIRED_CHANNEL = "steppe_consul_desired";

  /** Tells the servers that allocations have been queued for their service health. */
  public static final String HEALTH_CHANNEL = "steppe_service_health";

  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)https?://(localhost|127(\\.[0-9]+){3}|\\[::1])(:[0-9]+)?(/.*)?");

  public static Optional<ConsulAgent> of(Node node) {
    NodeProfile profile = node.profile();
    UUID own = profile.attributes().containsKey(SYNCED_BY_NODE) ? node.id() : null;
    return Optional.ofNullable(profile.consulAddress())
        .map(address -> address.contains("://") ? address : "http://" + address)
        .map(url -> url.replaceAll("/+$", ""))
        .map(url ->
            new ConsulAgent(url, LOOPBACK.matcher(url).matches() ? profile.address() : null, own));
  }

  public String id() {
    if (node != null) {
      return url + " of node " + node;
    }
    return host == null ? url : url + " on " + host;
  }
}

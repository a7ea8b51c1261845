package dev.steppe.core.environment;

import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import java.util.Map;
import java.util.Optional;

/** The facts about a node that a job may name, such as {@code attr.kernel.name}. */
public final class NodeVariables {
  private static final String ATTRIBUTE = "attr.";
  private static final String META = "meta.";

  /** What the injected Envoy task refers to, unless the node's own meta says otherwise. */
  private static final Map<String, String> DEFAULT_META =
      Map.of(
          "connect.sidecar_image", "docker.io/envoyproxy/envoy:v${NOMAD_envoy_version}",
          "connect.log_level", "info",
          "connect.proxy_concurrency", "1");

  private NodeVariables() {}

  /** The value of a name written without its <code>${}</code>, if the node has one. */
  public static Optional<String> lookup(Node node, String name) {
    NodeProfile profile = node.profile();
    if (name.startsWith(ATTRIBUTE)) {
      return Optional.ofNullable(profile.attributes().get(name.substring(ATTRIBUTE.length())));
    }
    if (name.startsWith(META)) {
      String key = name.substring(META.length());
      return Optional.ofNullable(profile.meta().getOrDefault(key, DEFAULT_META.get(key)));
    }
    return switch (name) {
      case "node.unique.id" -> Optional.of(node.id().toString());
      case "node.unique.name" -> Optional.of(profile.name());
      case "node.datacenter" -> Optional.of(profile.datacenter());
      case "node.class" -> Optional.of(profile.nodeClass());
      case "node.pool" -> Optional.of(profile.pool());
      case "node.region" -> Optional.of("global");
      default -> Optional.empty();
    };
  }
}

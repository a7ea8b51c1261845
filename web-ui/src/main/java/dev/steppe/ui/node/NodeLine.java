package dev.steppe.ui.node;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.ui.page.Gauge;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/** A node at a glance. */
record NodeLine(
    UUID id,
    Link link,
    String status,
    String datacenter,
    String pool,
    String address,
    long allocations,
    List<Gauge> gauges) {

  /** The most urgent first. */
  static final List<String> STATUSES =
      List.of("down", "disk full", "draining", "ineligible", "ready");

  static NodeLine of(Node node, List<Allocation> onIt) {
    NodeProfile profile = node.profile();
    List<Allocation> holding = onIt.stream().filter(Allocation::holdsResources).toList();
    return new NodeLine(
        node.id(),
        Links.node(node.id(), profile.name()),
        status(node),
        profile.datacenter(),
        profile.pool(),
        profile.address(),
        holding.size(),
        Gauge.of(List.of(node), holding));
  }

  static boolean matches(Node node, String search) {
    NodeProfile profile = node.profile();
    String sought = search.strip().toLowerCase(Locale.ROOT);
    return node.id().toString().startsWith(sought)
        || Stream.of(
                profile.name(),
                profile.address(),
                profile.datacenter(),
                profile.pool(),
                profile.nodeClass())
            .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(sought));
  }

  static String status(Node node) {
    if (node.status() == Node.Status.DOWN) {
      return "down";
    }
    if (node.diskProblem().isPresent()) {
      return "disk full";
    }
    return node.drain() != null ? "draining" : node.eligible() ? "ready" : "ineligible";
  }
}

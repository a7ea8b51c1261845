package dev.steppe.api.server;

import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.Node;
import dev.steppe.wire.cluster.MetricsBuilder;
import org.springframework.stereotype.Component;

/** What the servers know of each node. One that is down cannot say so itself. */
@Component
class FleetMetrics implements MetricSource {
  private final Nodes nodes;

  FleetMetrics(Nodes nodes) {
    this.nodes = nodes;
  }

  @Override
  public void addTo(MetricsBuilder metrics, Caller caller, String host) {
    if (!caller.can(Privilege.NODE_READ)) {
      return;
    }
    for (StoredNode stored : nodes.list("")) {
      Node node = stored.node();
      metrics
          .ofNode(node.id(), node.profile())
          .gauge("steppe.node.up", node.status() == Node.Status.READY ? 1 : 0)
          .gauge("steppe.node.eligible", node.eligible() ? 1 : 0)
          .gauge("steppe.node.draining", node.drain() != null ? 1 : 0);
    }
  }
}

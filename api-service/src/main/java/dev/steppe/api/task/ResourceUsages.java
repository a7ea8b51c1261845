package dev.steppe.api.task;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.wire.allocation.AllocResourceUsage;
import dev.steppe.wire.cluster.MetricsSummary;
import dev.steppe.wire.node.HostStats;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * What allocations and nodes use now. Their node measures it when asked, in a quarter of a second,
 * so nothing is stored. The caller checks access.
 */
@Component
public class ResourceUsages {
  private final NodeProxy proxy;

  ResourceUsages(NodeProxy proxy) {
    this.proxy = proxy;
  }

  public AllocResourceUsage of(Allocation allocation) throws InterruptedException {
    return proxy.get(
        allocation.node(),
        "/v1/client/allocation/%s/stats".formatted(allocation.id()),
        AllocResourceUsage.class);
  }

  public HostStats ofNode(UUID node) throws InterruptedException {
    return proxy.get(node, "/v1/client/stats", HostStats.class);
  }

  /** The node's metrics, with those of all its allocations. */
  public MetricsSummary metricsOf(UUID node) throws InterruptedException {
    proxy.require(node, NodeFeatures.Ability.METRICS, "has no metrics");
    return proxy.get(node, "/v1/metrics", MetricsSummary.class);
  }
}

package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How many wanted instances of a group, or of a whole job, have each value of a node property. */
final class Census {

  private final Operand property;
  private final JobKey job;
  private final @Nullable String group;
  private final Map<String, Integer> counts = new HashMap<>();

  Census(String property, JobKey job, @Nullable String group, List<Site> sites) {
    this.property = new Operand(property);
    this.job = job;
    this.group = group;
    for (Site site : sites) {
      add(site.node(), site.ledger().instances(job, group));
    }
  }

  Operand property() {
    return property;
  }

  /** Whether the claim is one of those counted. */
  boolean covers(Node node, Claim claim) {
    return !claim.stopping()
        && isCounted(node)
        && claim.job().equals(job)
        && (group == null || group.equals(claim.group()));
  }

  int count(String value) {
    return counts.getOrDefault(value, 0);
  }

  void add(Node node, int instances) {
    String value = instances == 0 || !isCounted(node) ? null : property.on(node);
    if (value != null) {
      counts.merge(value, instances, Integer::sum);
    }
  }

  /** An instance on a silent node must not keep its own replacement out of the rack. */
  private static boolean isCounted(Node node) {
    return node.status() == Node.Status.READY;
  }
}

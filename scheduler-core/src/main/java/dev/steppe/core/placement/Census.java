package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How many wanted instances of a group, or of a whole job, have each value of a node property. */
final class Census {

  private final Operand property;
  private final JobKey job;
  private final @Nullable String group;
  private final Map<String, Integer> counts = new HashMap<>();

  /** By position of the node. Equal values are one object, which keeps comparing them cheap. */
  private final List<Optional<String>> values = new ArrayList<>();

  Census(String property, JobKey job, @Nullable String group, List<Site> sites) {
    this.property = new Operand(property);
    this.job = job;
    this.group = group;
    Map<Optional<String>, Optional<String>> distinct = new HashMap<>();
    for (Site site : sites) {
      Optional<String> value = Optional.ofNullable(this.property.on(site.node()));
      values.add(distinct.computeIfAbsent(value, _ -> value));
      add(site, site.ledger().instances(job, group));
    }
  }

  Optional<String> valueOn(Site site) {
    return values.get(site.position());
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

  void add(Site site, int instances) {
    String value = instances == 0 || !isCounted(site.node()) ? null : valueOn(site).orElse(null);
    if (value != null) {
      counts.merge(value, instances, Integer::sum);
    }
  }

  /** An instance on a silent node must not keep its own replacement out of the rack. */
  private static boolean isCounted(Node node) {
    return node.status() == Node.Status.READY;
  }
}

package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How many wanted instances of a group, or of a whole job, have each value of a node property. The
 * value is empty for the nodes that lack the property.
 */
final class PropertyCounts {
  private final Operand property;
  private final JobKey job;
  private final @Nullable String group;
  private final boolean onlyStaying;
  private final Map<Optional<String>, Integer> byValue = new HashMap<>();

  PropertyCounts(
      String property,
      JobKey job,
      @Nullable String group,
      boolean onlyStaying,
      List<Candidate> candidates) {
    this.onlyStaying = onlyStaying;
    this.property = new Operand(property);
    this.job = job;
    this.group = group;
    candidates.forEach(candidate -> add(candidate, 1));
  }

  Operand property() {
    return property;
  }

  Optional<String> valueOn(Candidate candidate) {
    return Optional.ofNullable(property.on(candidate.node()));
  }

  int count(Optional<String> value) {
    return byValue.getOrDefault(value, 0);
  }

  /** Whether the claim is one of those counted. */
  boolean covers(Candidate candidate, Claim claim) {
    return !claim.stopping()
        && candidate.isReady()
        && claim.job().equals(job)
        && (group == null || group.equals(claim.group()));
  }

  /** Adds a node's instances, or with -1 takes them out. */
  void add(Candidate candidate, int sign) {
    // An instance on a silent node must not keep its own replacement out of the rack.
    if (candidate.isReady()) {
      int instances =
          onlyStaying && group != null ? candidate.staying(group) : candidate.instances(group);
      byValue.merge(valueOn(candidate), sign * instances, Integer::sum);
    }
  }
}

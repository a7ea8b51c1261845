package dev.steppe.core.placement;

import dev.steppe.jobspec.job.Constraint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** A {@code distinct_property} constraint, or {@code distinct_hosts} as one on the node's ID. */
record DistinctRule(String name, PropertyCounts counts, int most) implements PropertyRule {

  static boolean isLimit(Constraint constraint) {
    return constraint.operator().equals(Constraint.DISTINCT_HOSTS)
        || constraint.operator().equals(Constraint.DISTINCT_PROPERTY);
  }

  static Optional<DistinctRule> of(
      Constraint constraint, Function<String, PropertyCounts> countsOf) {
    String value = constraint.value().strip();
    return switch (constraint.operator()) {
      case Constraint.DISTINCT_HOSTS ->
          value.equalsIgnoreCase("false")
              ? Optional.empty()
              : Optional.of(
                  new DistinctRule(
                      Constraint.DISTINCT_HOSTS, countsOf.apply("${node.unique.id}"), 1));
      case Constraint.DISTINCT_PROPERTY ->
          Optional.of(
              new DistinctRule(
                  Constraint.DISTINCT_PROPERTY + " " + constraint.attribute(),
                  countsOf.apply(constraint.attribute()),
                  value.matches("[0-9]{1,9}") ? Integer.parseInt(value) : 1));
      default -> Optional.empty();
    };
  }

  @Override
  public boolean isOpen(Optional<String> value) {
    return value.isPresent() && counts.count(value) < most;
  }

  @Override
  public long bonus(Optional<String> value) {
    return 0;
  }

  Obstacle reachedOn(Candidate candidate) {
    Optional<String> value = counts.valueOn(candidate);
    if (value.isEmpty()) {
      return Obstacle.filtered(name, counts.property().describeOn(candidate.node()));
    }
    String where = name.equals(Constraint.DISTINCT_HOSTS) ? "the node" : "\"" + value.get() + "\"";
    return Obstacle.filtered(name, where + " has " + counts.count(value) + " of at most " + most);
  }

  /** The allocations that must move for the limit to hold. Those with the lowest IDs stay. */
  Set<UUID> surplus(List<Candidate> candidates) {
    Set<UUID> surplus = new HashSet<>();
    Map<Optional<String>, List<UUID>> byValue = new HashMap<>();
    for (Candidate candidate : candidates) {
      Optional<String> value = counts.valueOn(candidate);
      for (Claim claim : candidate.claims().all()) {
        if (counts.covers(candidate, claim)) {
          (value.isEmpty() ? surplus : byValue.computeIfAbsent(value, _ -> new ArrayList<>()))
              .add(claim.allocation());
        }
      }
    }
    byValue.values().forEach(ids -> ids.stream().sorted().skip(most).forEach(surplus::add));
    return surplus;
  }
}

package dev.steppe.core.placement;

import java.util.Optional;

/** A rule that treats alike all the nodes that share a value, by how many instances they have. */
sealed interface PropertyRule permits DistinctRule, SpreadRule {

  PropertyCounts counts();

  /** Whether nodes with this value of the property may take another instance. */
  boolean isOpen(Optional<String> value);

  /** What this value adds to a node's preference, in hundredths of a weight. */
  long bonus(Optional<String> value);
}

package dev.steppe.core.placement;

import org.jspecify.annotations.Nullable;

/** A rule that treats alike all the nodes that share a value, by how many instances they have. */
sealed interface Tier permits Limit, Spreading {

  Census census();

  /** Whether nodes with this value may take another instance; null is for nodes that have none. */
  boolean isOpen(@Nullable String value);

  /** What this value adds to a node's preference, in hundredths of a weight. */
  long bonus(@Nullable String value);
}

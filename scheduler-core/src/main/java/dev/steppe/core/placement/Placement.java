package dev.steppe.core.placement;

import dev.steppe.core.cluster.Grant;
import java.util.List;
import java.util.UUID;

/** The answer to a request for a node. */
public sealed interface Placement permits Placement.Placed, PlacementFailure {

  /** A home. The instance may start once every allocation in {@code startAfter} has exited. */
  record Placed(UUID node, Grant grant, List<UUID> startAfter) implements Placement {
    public Placed {
      startAfter = List.copyOf(startAfter);
    }
  }
}

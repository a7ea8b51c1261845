package dev.steppe.api.volume;

import dev.steppe.core.cluster.VolumeClaim;
import java.time.Instant;
import java.util.UUID;

/**
 * A claim on a registered volume. It outlasts its allocation for as long as the volume may still be
 * mounted or attached.
 *
 * @param held whether its allocation may still be using it
 * @param providerNode what the storage provider calls the node, once that is known
 * @param busyUntil before this, no other server may call the plugin about it
 * @param problem why the last try to give it back failed, or empty
 */
public record StoredClaim(
    UUID allocation,
    UUID node,
    VolumeClaim claim,
    boolean held,
    Stage stage,
    String providerNode,
    Instant busyUntil,
    String problem) {

  public enum Stage {
    /** Its node has not been given the volume. */
    CLAIMED,
    /** It may be attached to its node, and mounted there. */
    IN_USE,
    /** It may still be attached. */
    UNMOUNTED
  }

  /** Whether the other claim's node must wait for this one to go. */
  public boolean holdsUp(StoredClaim other) {
    boolean sameNode = node.equals(other.node);
    return !allocation.equals(other.allocation)
        && switch (stage) {
          case CLAIMED -> false;
          case IN_USE -> claim.excludes(other.claim, sameNode);
          // Its detachment would take the volume from the other.
          case UNMOUNTED -> sameNode || claim.excludes(other.claim, false);
        };
  }

  public StoredClaim at(Stage next, Instant busy) {
    return new StoredClaim(allocation, node, claim, held, next, providerNode, busy, problem);
  }
}

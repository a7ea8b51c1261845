package dev.steppe.core.plan;

import dev.steppe.core.cluster.JobKey;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An instance of another job that would make way.
 *
 * @param name such as {@code shop.web[0]}
 * @param allocation null if it has yet to be placed
 * @param node the name of the node that it leaves
 * @param moves whether another node has room for it
 */
public record Eviction(
    JobKey job, String group, String name, @Nullable UUID allocation, String node, boolean moves) {
  private static final int SHORT_ID = 8;

  /** Such as {@code shop.web[0] (5f0c12ab on n1, which moves)}. */
  String describe() {
    return "%s (%s on %s, which %s)"
        .formatted(
            name,
            allocation == null ? "a replacement" : allocation.toString().substring(0, SHORT_ID),
            node,
            moves ? "moves" : "then waits for room");
  }
}

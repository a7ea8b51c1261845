package dev.steppe.core.cluster;

import java.util.List;
import java.util.UUID;

/**
 * Room that a job wants on a node, and those who hold it. The job only asks: each victim's own
 * scheduler gives it a turn. Meanwhile the node takes nothing from other jobs but more important
 * ones.
 *
 * @param group that of the instance which waits for the room
 */
public record Preemption(JobKey job, int priority, String group, UUID node, List<Victim> victims) {
  /** So that jobs of about the same importance leave each other alone. */
  public static final int PRIORITY_GAP = 10;

  public record Victim(JobKey job, UUID allocation) {}

  public Preemption {
    victims = List.copyOf(victims);
  }

  public static boolean outranks(int priority, int other) {
    return priority - other >= PRIORITY_GAP;
  }

  public boolean names(UUID allocation) {
    return victims.stream().anyMatch(victim -> victim.allocation().equals(allocation));
  }
}

package dev.steppe.core.plan;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.ServiceHealth;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/** The fewest healthy instances that a group can have, however long each takes to start. */
final class HealthyCount {

  private final Set<UUID> healthy = new HashSet<>();
  private final Set<UUID> onTrial = new HashSet<>();
  private int before;
  private int lowest;
  private int widestBatch;
  private int started;
  private boolean editsInPlace;

  void startWith(Allocation allocation) {
    ServiceHealth services = allocation.services();
    boolean failsChecks = services.version() >= 0 && services.passingSince() == null;
    if (allocation.healthy() && !failsChecks) {
      healthy.add(allocation.id());
      lowest = ++before;
    }
  }

  /** Takes in an allocation that a decision made or changed. */
  void follow(Allocation allocation, long currentVersion) {
    UUID id = allocation.id();
    Health health = allocation.intent().health();
    boolean pending = allocation.live() && health.verdict() == Health.Verdict.PENDING;
    boolean current = allocation.intent().version() == currentVersion;
    if (pending && health.cause() == Health.Cause.EDITED) {
      // It keeps serving while the edit is proved.
      editsInPlace = true;
    } else if (!allocation.healthy()) {
      healthy.remove(id);
    } else if (current && healthy.add(id) && onTrial.contains(id)) {
      // Only the current version counts: nothing waits for a newcomer of an older one.
      started++;
    }
    if (pending && current && allocation.intent().role() == Intent.Role.REGULAR) {
      onTrial.add(id);
    } else {
      onTrial.remove(id);
    }
  }

  /** Called once a decision's allocations have all been followed. */
  void measure() {
    widestBatch = Math.max(widestBatch, onTrial.size());
    lowest = Math.min(lowest, now());
  }

  int now() {
    return healthy.size() - (editsInPlace ? possibleStragglers() : 0);
  }

  int before() {
    return before;
  }

  int lowest() {
    return lowest;
  }

  /**
   * Edits in place share batches with replacements. While quick edits go through, slow newcomers of
   * earlier batches may still be starting, until they fill a whole batch.
   */
  private int possibleStragglers() {
    long starting = onTrial.stream().filter(id -> !healthy.contains(id)).count();
    return onTrial.isEmpty() ? 0 : (int) Math.min(started, widestBatch - starting);
  }
}

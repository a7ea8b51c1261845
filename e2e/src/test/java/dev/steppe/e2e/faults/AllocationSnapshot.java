package dev.steppe.e2e.faults;

import java.time.Instant;
import tools.jackson.databind.JsonNode;

/**
 * An allocation at one commit.
 *
 * @param slot its name, such as {@code steady.app[0]}, and whether it is a canary
 * @param wanted whether the scheduler wants it to run
 */
record AllocationSnapshot(
    String id,
    String job,
    long version,
    String slot,
    String node,
    boolean wanted,
    String status,
    Instant at) {
  static AllocationSnapshot of(JsonNode allocation) {
    return new AllocationSnapshot(
        allocation.required("ID").asString(),
        allocation.required("JobID").asString(),
        allocation.required("JobVersion").asLong(),
        allocation.required("Name").asString()
            + (allocation.at("/DeploymentStatus/Canary").asBoolean(false) ? " canary" : ""),
        allocation.required("NodeName").asString(),
        allocation.required("DesiredStatus").asString().equals("run"),
        allocation.required("ClientStatus").asString(),
        Instant.EPOCH.plusNanos(allocation.required("ModifyTime").asLong()));
  }

  boolean isLive() {
    return wanted && (status.equals("pending") || status.equals("running"));
  }
}

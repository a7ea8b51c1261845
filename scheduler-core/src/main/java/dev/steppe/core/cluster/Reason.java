package dev.steppe.core.cluster;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Why the scheduler does something to an allocation.
 *
 * @param fields the paths of the changed fields that force it, or the names of a template's changed
 *     sources
 * @param node the node whose state is the cause, if any
 */
public record Reason(Kind kind, List<String> fields, @Nullable UUID node) {

  public enum Kind {
    NEW_GROUP("the group is new"),
    SCALED_UP("the count was raised"),
    SCALED_DOWN("the count was lowered"),
    NODE_QUALIFIES("the node qualifies for the job"),
    SPEC_CHANGED("the job changed"),
    ROLLED_BACK("its release failed, and the job was rolled back"),
    NODE_UNFIT("its node no longer qualifies"),
    REDEPLOYED("the job was redeployed"),
    UNCHANGED("nothing that it runs with changed"),
    PROMOTED("the canaries were promoted"),
    DEPLOYMENT_ENDED("its deployment ended before promotion"),
    FAILED("the allocation failed"),
    STOPPED_BY_OPERATOR("an operator stopped the allocation"),
    NODE_DRAINING("its node is draining"),
    NODE_LOST("its node is down"),
    NODE_DISCONNECTED("its node is disconnected"),
    NODE_RECONNECTED("a disconnected node returned"),
    CONFIGURATION_CHANGED("what its templates read changed"),
    RESTART_REQUESTED("an operator restarted the job"),
    REBALANCED("an operator rebalanced the job"),
    PREEMPTED("a job of higher priority needs its room"),
    SURGE_ENDED("the instance that it was to replace stays"),
    GROUP_REMOVED("the group was removed"),
    JOB_STOPPED("the job was stopped"),
    RECOVERED("the job was recovered from its nodes");

    private final String description;

    Kind(String description) {
      this.description = description;
    }

    public String description() {
      return description;
    }
  }

  public Reason {
    fields = List.copyOf(fields);
  }

  public static Reason of(Kind kind) {
    return new Reason(kind, List.of(), null);
  }

  public static Reason of(Kind kind, List<String> fields) {
    return new Reason(kind, fields, null);
  }

  public static Reason of(Kind kind, UUID node) {
    return new Reason(kind, List.of(), node);
  }

  /** The reason in words, with its fields. */
  public String describe() {
    return fields.isEmpty()
        ? kind.description()
        : kind.description() + ": " + String.join(", ", fields);
  }
}

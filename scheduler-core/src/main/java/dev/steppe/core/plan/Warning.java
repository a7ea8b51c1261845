package dev.steppe.core.plan;

/** Something in a plan that its author may not expect. The message is a whole sentence. */
public record Warning(Kind kind, String message) {

  public enum Kind {
    NO_HEALTHY_INSTANCE,
    GROUP_RENAMED,
    SCALE_UNDONE,
    VERSION_NOT_LIVE,
    ALREADY_RAN,
    CONSUL_UNSERVED,
    NO_SURGE,
    NOT_REBALANCED,
    EVICTS,
    WOULD_STALL,
    WOULD_WAIT,
    UNRESOLVED_REFERENCE,
    DISK_LOST,
    NEEDS_APPROVAL,
    STOPPED_SIMULATING
  }
}

package dev.steppe.core.acl;

/** Something that a policy can allow within a namespace. */
public enum Capability {
  LIST_JOBS,
  PARSE_JOB,
  READ_JOB,
  /** Only the services whose provider is {@code nomad}. Every task has it in its namespace. */
  READ_SERVICES,
  SUBMIT_JOB,
  DISPATCH_JOB,
  READ_JOB_SCALING,
  SCALE_JOB,
  READ_LOGS,
  READ_FS,
  ALLOC_EXEC,
  ALLOC_NODE_EXEC,
  ALLOC_LIFECYCLE;

  /** As a policy spells it, such as {@code read-job}. */
  public String wireName() {
    return CapabilitySet.spelling(this);
  }
}

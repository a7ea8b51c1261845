package dev.steppe.core.acl;

/** Something that a policy can allow within a namespace. */
public enum Capability {
  LIST_JOBS,
  PARSE_JOB,
  READ_JOB,
  /** Only the services whose provider is {@code nomad}. Every task has it in its namespace. */
  READ_SERVICES,
  SUBMIT_JOB,
  /** Plans anything, and carries out nothing. It sees jobs only with their secrets masked. */
  PLAN_JOB,
  /** In no shorthand, so that it is given only on purpose. */
  APPROVE_PLAN,
  DISPATCH_JOB,
  READ_JOB_SCALING,
  SCALE_JOB,
  LIST_SCALING_POLICIES,
  READ_SCALING_POLICY,
  READ_LOGS,
  READ_FS,
  ALLOC_EXEC,
  ALLOC_NODE_EXEC,
  ALLOC_LIFECYCLE,
  CSI_REGISTER_PLUGIN,
  CSI_LIST_VOLUME,
  CSI_READ_VOLUME,
  CSI_WRITE_VOLUME,
  CSI_MOUNT_VOLUME,
  HOST_VOLUME_READ,
  HOST_VOLUME_CREATE,
  HOST_VOLUME_REGISTER,
  HOST_VOLUME_DELETE,
  HOST_VOLUME_WRITE;

  /** As a policy spells it, such as {@code read-job}. */
  public String wireName() {
    return CapabilitySet.spelling(this);
  }
}

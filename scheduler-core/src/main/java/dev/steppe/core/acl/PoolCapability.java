package dev.steppe.core.acl;

/** What a policy can allow on a node pool. */
public enum PoolCapability {
  READ,
  WRITE,
  DELETE;

  public String wireName() {
    return CapabilitySet.spelling(this);
  }
}

package dev.steppe.core.acl;

/** Something that a policy can allow on the variables at a path. */
public enum VariableCapability {
  LIST,
  READ,
  WRITE,
  DESTROY;

  /** As a policy spells it. */
  public String wireName() {
    return CapabilitySet.spelling(this);
  }
}

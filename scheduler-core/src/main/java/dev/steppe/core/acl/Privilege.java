package dev.steppe.core.acl;

/** Something that a policy can allow across the cluster. Writing includes reading. */
public enum Privilege {
  NODE_READ,
  NODE_WRITE,
  AGENT_READ,
  AGENT_WRITE,
  OPERATOR_READ,
  OPERATOR_WRITE,
  PLUGIN_LIST,
  PLUGIN_READ,
  QUOTA_READ,
  QUOTA_WRITE;

  /** As Nomad's documentation spells it, such as {@code node:read}. */
  public String wireName() {
    return CapabilitySet.spelling(this).replace('-', ':');
  }

  /** The block of a policy that decides it. */
  String block() {
    return wireName().substring(0, wireName().indexOf(':'));
  }
}

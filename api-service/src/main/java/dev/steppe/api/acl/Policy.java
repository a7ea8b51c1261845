package dev.steppe.api.acl;

/** A named set of rules, as it was written. */
record Policy(String name, String description, String rules) {
  /** The policy of requests that have no token. */
  public static final String ANONYMOUS = "anonymous";
}

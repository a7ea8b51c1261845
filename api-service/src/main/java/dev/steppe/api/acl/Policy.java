package dev.steppe.api.acl;

import dev.steppe.core.acl.WorkloadScope;
import org.jspecify.annotations.Nullable;

/**
 * A named set of rules, as it was written.
 *
 * @param boundTo the tasks that have it by their identity
 */
record Policy(String name, String description, String rules, @Nullable WorkloadScope boundTo) {
  /** The policy of requests that have no token. */
  public static final String ANONYMOUS = "anonymous";
}

package dev.steppe.api.acl;

import java.util.List;
import java.util.UUID;

/** A named set of policies. Tokens hold it by its ID, so it can be renamed. */
public record AclRole(UUID id, String name, String description, List<String> policies) {
  public AclRole {
    policies = List.copyOf(policies);
  }
}

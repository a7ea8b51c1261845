package dev.steppe.api.login;

import java.util.UUID;

/**
 * Gives something to those who sign in with an auth method.
 *
 * @param selector a filter expression over their claims. An empty one selects everyone
 * @param bindName a {@link NameFormat} for the role or policy
 */
record BindingRule(
    UUID id,
    String description,
    String authMethod,
    String selector,
    Type bindType,
    String bindName) {
  enum Type {
    ROLE,
    POLICY,
    MANAGEMENT
  }
}

package dev.steppe.api.platform.auth;

/** The callers of a route that needs no capability in a namespace. */
public enum Who {
  NOBODY,
  /** With a token or without. The route shows nothing, or only what the caller may see. */
  ANYONE,
  /**
   * Those with a valid token, and those without if there is an anonymous policy. The route shows
   * only what the caller may see.
   */
  KNOWN_CALLERS,
  /** Those with a rule for some variable. The route checks the path. */
  VARIABLE_USERS,
  NODE_READERS,
  NODE_WRITERS,
  AGENT_READERS,
  PLUGIN_LISTERS,
  OPERATOR_READERS,
  OPERATOR_WRITERS,
  /** Management tokens. */
  MANAGERS,
  /** The agent of the node in the path. The route checks that the node has joined. */
  THE_NODE
}

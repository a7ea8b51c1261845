package dev.steppe.api.platform.auth;

import java.util.UUID;

/** Knows the nodes' secrets. */
public interface NodeAuthenticator {
  /**
   * Refuses a secret that is not the node's, and says whether the node has joined and so has one.
   */
  boolean refuseImpostor(UUID node, String secret);
}

package dev.steppe.api.platform.auth;

import java.util.UUID;

/** Knows the nodes' secrets. */
public interface NodeAuthenticator {
  /** Refuses a secret that is not the node's. A node that has yet to join has none. */
  void refuseImpostor(UUID node, String secret);
}

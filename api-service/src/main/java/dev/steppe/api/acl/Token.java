package dev.steppe.api.acl;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A token without its secret, of which only a hash is kept.
 *
 * @param accessor its public ID
 * @param global as Nomad's clients set it; with one region, every token holds everywhere
 * @param expiresAt null if it never does
 */
record Token(
    UUID accessor,
    String name,
    Type type,
    List<String> policies,
    boolean global,
    @Nullable Instant expiresAt) {
  /** What a token is good for. */
  public enum Type {
    /** Whatever its policies allow. */
    CLIENT,
    /** Everything but joining a node. */
    MANAGEMENT,
    /** Joining nodes, and nothing else. */
    NODE
  }

  public Token {
    policies = List.copyOf(policies);
  }

  boolean hasExpired(Instant now) {
    return expiresAt != null && !now.isBefore(expiresAt);
  }
}

package dev.steppe.api.acl;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A token without its secret, of which only a hash is kept.
 *
 * @param accessor its public ID
 * @param global as Nomad's clients set it; with one region, every token holds everywhere
 * @param expiresAt null if it never does
 * @param nodePools those that a join token opens. One that was stored without any opens all
 * @param roles their IDs
 * @param account the issuer and subject of whoever signed in for it, or empty
 */
public record Token(
    UUID accessor,
    String name,
    Type type,
    List<String> policies,
    boolean global,
    @Nullable Instant expiresAt,
    List<String> nodePools,
    // Left out when empty, so that a server that is not upgraded yet reads the other tokens.
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<UUID> roles,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) String account) {
  /** As in a job, this stands for every pool. */
  static final String ALL_POOLS = "all";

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
    roles = List.copyOf(Objects.requireNonNullElse(roles, List.of()));
    account = Objects.requireNonNullElse(account, "");
    nodePools =
        List.copyOf(
            Objects.requireNonNullElse(
                nodePools, type == Type.NODE ? List.of(ALL_POOLS) : List.of()));
  }

  boolean hasExpired(Instant now) {
    return expiresAt != null && !now.isBefore(expiresAt);
  }
}

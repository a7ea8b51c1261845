package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A token.
 *
 * @param secretId empty, except when the token is issued and when it is read with itself
 * @param type {@code client}, {@code management} or {@code node}
 * @param expirationTtl such as {@code 1h0m0s}, or empty
 */
@Wire
public record TokenView(
    String accessorId,
    String secretId,
    String name,
    String type,
    List<String> policies,
    List<RoleLink> roles,
    List<String> nodePools,
    boolean global,
    Instant createTime,
    @Nullable Instant expirationTime,
    String expirationTtl,
    long createIndex,
    long modifyIndex) {
  @Override
  public String toString() {
    return "token " + accessorId;
  }
}

package dev.steppe.wire.protocol;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A task's identity, as a node is given it.
 *
 * @param expiresAt absent if it lasts as long as its allocation
 */
public record SignedIdentity(String token, Instant issuedAt, @Nullable Instant expiresAt) {
  @Override
  public String toString() {
    return "SignedIdentity[" + issuedAt + "]";
  }
}

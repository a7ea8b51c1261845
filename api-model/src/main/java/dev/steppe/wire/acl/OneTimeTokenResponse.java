package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import java.time.Instant;

/** A secret that can be exchanged, once, for the token that asked for it. */
@Wire
public record OneTimeTokenResponse(long index, OneTimeTokenView oneTimeToken) {

  @Wire
  public record OneTimeTokenView(
      String oneTimeSecretId,
      String accessorId,
      Instant expiresAt,
      long createIndex,
      long modifyIndex) {
    @Override
    public String toString() {
      return "one-time token of " + accessorId;
    }
  }
}

package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** A one-time token to use up. */
@Wire
public record ExchangeRequest(@Nullable String oneTimeSecretId) {
  @Override
  public String toString() {
    return "ExchangeRequest";
  }
}

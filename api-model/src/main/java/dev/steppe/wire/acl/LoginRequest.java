package dev.steppe.wire.acl;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** A JWT to exchange for a token. */
@Wire
public record LoginRequest(@Nullable String authMethodName, @Nullable String loginToken) {
  @Override
  public String toString() {
    return "LoginRequest";
  }
}

package dev.steppe.wire.acl;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** Either step of a sign-in. The last three come from the provider, and are for the second. */
@Wire
public record OidcRequest(
    @Nullable String authMethodName,
    @JsonProperty("RedirectURI") @Nullable String redirectUri,
    @Nullable String clientNonce,
    @Nullable String state,
    @Nullable String code,
    @Nullable String iss) {
  @Override
  public String toString() {
    return "OidcRequest";
  }
}

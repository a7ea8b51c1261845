package dev.steppe.wire.acl;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whose tokens an auth method trusts, and what it reads from them. */
@Wire
public record AuthMethodConfig(
    @JsonProperty("OIDCDiscoveryURL") @Nullable String discoveryUrl,
    @JsonProperty("OIDCClientID") @Nullable String clientId,
    @JsonProperty("OIDCClientSecret") @Nullable String clientSecret,
    @JsonProperty("OIDCClientAssertion") @Nullable Map<String, Object> clientAssertion,
    @JsonProperty("OIDCEnablePKCE") boolean enablePkce,
    @JsonProperty("OIDCDisableUserInfo") boolean disableUserInfo,
    @JsonProperty("OIDCScopes") @Nullable List<String> scopes,
    @JsonProperty("AllowedRedirectURIs") @Nullable List<String> allowedRedirectUris,
    @Nullable List<String> discoveryCaPem,
    @JsonProperty("JWKSURL") @Nullable String jwksUrl,
    @JsonProperty("JWKSCACert") @Nullable String jwksCaCert,
    @JsonProperty("JWTValidationPubKeys") @Nullable List<String> publicKeys,
    @Nullable List<String> signingAlgs,
    @Nullable List<String> boundAudiences,
    @Nullable List<String> boundIssuer,
    @Nullable String expirationLeeway,
    @Nullable String notBeforeLeeway,
    @Nullable String clockSkewLeeway,
    @Nullable Map<String, String> claimMappings,
    @Nullable Map<String, String> listClaimMappings,
    boolean verboseLogging) {

  /** Stands for the stored client secret, in answers and in requests. */
  public static final String REDACTED = "redacted";

  @Override
  public String toString() {
    return "AuthMethodConfig";
  }
}

package dev.steppe.api.login;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.springframework.security.oauth2.jwt.Jwt;

/** Refuses a well-signed token that is not for this cluster, or not for now. */
final class ClaimChecks {
  private static final int MAX_IDENTIFIER = 1024;

  private ClaimChecks() {}

  /** {@code discoveredIssuer} is empty if the provider has no discovery document. */
  static void check(Jwt token, ProviderSettings settings, String discoveredIssuer, Instant now) {
    String issuer = text(token, "iss");
    require(
        (discoveredIssuer.isEmpty() || discoveredIssuer.equals(issuer))
            && (settings.issuers().isEmpty() || settings.issuers().contains(issuer)),
        "the token's issuer is not the auth method's");
    List<String> audiences = Objects.requireNonNullElse(token.getAudience(), List.of());
    // With none bound, a token that was made for any other service would do.
    require(
        settings.audiences().isEmpty()
            ? audiences.isEmpty() || !settings.clientId().isEmpty()
            : !Collections.disjoint(audiences, settings.audiences()),
        "the token's audience is not among the auth method's BoundAudiences");
    Instant expiry = token.getExpiresAt();
    require(expiry != null, "the token has no expiry");
    require(
        now.minus(settings.leeway().afterExpiry()).isBefore(Objects.requireNonNull(expiry)),
        "the token has expired");
    Instant start = token.getNotBefore();
    require(
        start == null || !now.plus(settings.leeway().beforeStart()).isBefore(start),
        "the token is not valid yet");
    String subject = text(token, "sub");
    require(
        !subject.isBlank()
            && (issuer + subject).length() <= MAX_IDENTIFIER
            && (issuer + subject).chars().noneMatch(Character::isISOControl),
        "the token has no usable subject");
  }

  /** What an ID token must also meet. */
  static void checkIdToken(Jwt token, LoginAttempt attempt) {
    String client = attempt.method().provider().clientId();
    require(
        token.getAudience() != null
            && token.getAudience().contains(client)
            && List.of("", client).contains(text(token, "azp")),
        "the token's audience is not the auth method's client");
    require(
        text(token, "nonce").equals(attempt.nonce()),
        "the token's nonce is not that of this sign-in");
  }

  private static String text(Jwt token, String claim) {
    return Objects.toString(token.getClaims().get(claim), "");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw LoginRefusals.denied(otherwise);
    }
  }
}

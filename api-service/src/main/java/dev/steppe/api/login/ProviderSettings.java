package dev.steppe.api.login;

import java.time.Duration;
import java.util.List;

/**
 * Whose tokens are trusted, and how the provider is reached. Empty values are not set.
 *
 * @param pkceAsked kept only to be shown again, since PKCE is always used
 */
record ProviderSettings(
    String discoveryUrl,
    String clientId,
    boolean pkceAsked,
    boolean skipUserInfo,
    List<String> scopes,
    List<String> redirectUris,
    List<String> discoveryAuthorities,
    String jwksUrl,
    String jwksAuthority,
    List<String> publicKeys,
    List<String> algorithms,
    List<String> audiences,
    List<String> issuers,
    Leeway leeway) {

  /** How far a token's times may be off. A negative one is none. */
  record Leeway(Duration expiry, Duration notBefore, Duration clockSkew) {
    private static final Duration USUAL_SKEW = Duration.ofMinutes(1);

    Duration afterExpiry() {
      return orNone(expiry).plus(skew());
    }

    Duration beforeStart() {
      return orNone(notBefore).plus(skew());
    }

    private Duration skew() {
      return clockSkew.isZero() ? USUAL_SKEW : orNone(clockSkew);
    }

    private static Duration orNone(Duration leeway) {
      return leeway.isNegative() ? Duration.ZERO : leeway;
    }
  }

  /** PEM certificates to trust in place of the JDK's, or empty text. */
  String authorities() {
    return (String.join("\n", discoveryAuthorities) + "\n" + jwksAuthority).strip();
  }
}

package dev.steppe.api.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.api.platform.auth.TokenSecrets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * One sign-in with OIDC. All of it is derived from the auth method's seed, the client's secret
 * nonce and the state. So nothing is stored for a stranger, any server can finish it, and only the
 * client that began it can ask.
 *
 * @param stamp when it began, and a random part
 */
record LoginAttempt(AuthMethod method, String redirectUri, String clientNonce, String stamp) {
  private static final Duration LIFE = Duration.ofMinutes(10);
  private static final String MAC = "HmacSHA256";

  static LoginAttempt begin(
      AuthMethod method, String redirectUri, String clientNonce, Instant now) {
    return new LoginAttempt(
        method, redirectUri, clientNonce, now.getEpochSecond() + "." + UUID.randomUUID());
  }

  static LoginAttempt resume(
      AuthMethod method, String redirectUri, String clientNonce, String state, Instant now) {
    var attempt =
        new LoginAttempt(
            method,
            redirectUri,
            clientNonce,
            state.substring(0, Math.max(0, state.lastIndexOf('.'))));
    if (!MessageDigest.isEqual(attempt.state().getBytes(UTF_8), state.getBytes(UTF_8))) {
      throw LoginRefusals.denied(
          "this client did not begin a sign-in with that state, nonce and redirect URI");
    }
    Instant began = Instant.ofEpochSecond(Long.parseLong(state.substring(0, state.indexOf('.'))));
    if (now.isAfter(began.plus(LIFE))) {
      throw LoginRefusals.denied("the sign-in took more than ten minutes. Begin again");
    }
    return attempt;
  }

  String state() {
    return stamp + "." + derived("state");
  }

  String nonce() {
    return derived("nonce");
  }

  String verifier() {
    return derived("verifier");
  }

  String challenge() {
    return text(TokenSecrets.hash(verifier()));
  }

  private String derived(String purpose) {
    try {
      Mac mac = Mac.getInstance(MAC);
      mac.init(new SecretKeySpec(method.seed().getBytes(UTF_8), MAC));
      // Hashed one by one, so that no part can pass for a piece of the next.
      Stream.of(purpose, method.provider().discoveryUrl(), redirectUri, clientNonce, stamp)
          .map(TokenSecrets::hash)
          .forEach(mac::update);
      return text(mac.doFinal());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String text(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  @Override
  public String toString() {
    return "sign-in with " + method;
  }
}

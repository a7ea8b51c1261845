package dev.steppe.api.platform.auth;

import dev.steppe.wire.protocol.Protocol;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Objects;
import org.springframework.http.HttpHeaders;

/** Takes secrets from requests, and puts them into the form in which they are stored. */
public final class TokenSecrets {
  private static final String BEARER = "Bearer ";

  private TokenSecrets() {}

  /** The token that a request presents, or empty text. */
  public static String presentedBy(HttpServletRequest request) {
    String token = request.getHeader("X-Nomad-Token");
    if (token != null && !token.isBlank()) {
      return token.strip();
    }
    String authorization =
        Objects.requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), "");
    return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? authorization.substring(BEARER.length()).strip()
        : "";
  }

  /**
   * Whether it came through a task's {@code api.sock}, and so from a place that is never trusted.
   */
  static boolean isFromTask(HttpServletRequest request) {
    return request.getHeader(Protocol.TASK_API_HEADER) != null;
  }

  /** A fast hash will do: a secret is random, not chosen by a person. */
  public static byte[] hash(String secret) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(secret.getBytes(StandardCharsets.UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}

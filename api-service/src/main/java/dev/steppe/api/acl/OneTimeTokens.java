package dev.steppe.api.acl;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.auth.Callers;
import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.wire.acl.OneTimeTokenResponse.OneTimeTokenView;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Secrets that stand for a token once, and so may be put into a link. A token has at most one. */
@Component
public class OneTimeTokens {
  private static final Duration LIFE = Duration.ofMinutes(10);

  private final JdbcClient jdbc;
  private final Commits commits;
  private final AuditTrail audit;
  private final Callers callers;
  private final Clock clock;

  OneTimeTokens(JdbcClient jdbc, Commits commits, AuditTrail audit, Callers callers, Clock clock) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.audit = audit;
    this.callers = callers;
    this.clock = clock;
  }

  OneTimeTokenView issue(UUID accessor, String tokenSecret) {
    String secret = UUID.randomUUID().toString();
    String sealed = seal(tokenSecret, secret);
    return commits.callEvenOnHold(commit -> {
      Instant expiry = commit.now().plus(LIFE);
      jdbc.sql("DELETE FROM one_time_token WHERE accessor = ? OR expires_at < ?")
          .params(accessor, Columns.timestamp(commit.now()))
          .update();
      jdbc.sql(
              "INSERT INTO one_time_token SELECT accessor, ?, ?, ? FROM acl_token WHERE accessor = ?")
          .params(TokenSecrets.hash(secret), sealed, Columns.timestamp(expiry), accessor)
          .update();
      audit.record(
          commit,
          new AuditEvent(
              AuditEvent.Kind.TOKEN, "share", "", accessor.toString(), "As a one-time token."));
      return new OneTimeTokenView(
          secret, accessor.toString(), expiry, commit.index(), commit.index());
    });
  }

  /** Uses it up, and returns the secret of the token that it stood for. */
  public String exchange(String secret) {
    return jdbc.sql(
            "DELETE FROM one_time_token WHERE secret_hash = ? AND expires_at > ? RETURNING sealed")
        .params(TokenSecrets.hash(secret), Columns.timestamp(clock.instant()))
        .query(String.class)
        .optional()
        .map(sealed -> open(sealed, secret))
        .filter(token -> callers.of(token).hasToken())
        .orElseThrow(() ->
            new Refusal(
                Refusal.Kind.FORBIDDEN,
                "Permission denied: the one-time token is unknown, used or expired."));
  }

  private static String seal(String tokenSecret, String secret) {
    try {
      var box =
          new JWEObject(
              new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM), new Payload(tokenSecret));
      box.encrypt(new DirectEncrypter(key(secret)));
      return box.serialize();
    } catch (JOSEException e) {
      throw new IllegalStateException("AES is not available", e);
    }
  }

  private static String open(String sealed, String secret) {
    try {
      JWEObject box = JWEObject.parse(sealed);
      box.decrypt(new DirectDecrypter(key(secret)));
      return box.getPayload().toString();
    } catch (JOSEException | ParseException e) {
      throw new IllegalStateException("A one-time token's row in the database was altered", e);
    }
  }

  /** Not the hash that is stored beside what it opens. */
  private static byte[] key(String secret) {
    return TokenSecrets.hash("key of " + secret);
  }
}

package dev.steppe.api.identity;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.steppe.api.platform.background.PeriodicTask;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.variable.RotationListener;
import dev.steppe.api.variable.Sealer;
import java.nio.charset.StandardCharsets;
import java.text.ParseException;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * The keys that sign identities. One is active. A retired one keeps only its public half, until
 * nothing that it signed is of use.
 */
@Component
class SigningKeys implements RotationListener, PeriodicTask {
  private static final String KIND = "signing key";
  private static final Duration LIFE = Duration.ofDays(30);
  private static final int BITS = 2048;

  private final SigningKeyRows rows;
  private final Sealer sealer;
  private final Commits commits;
  private final Clock clock;

  SigningKeys(SigningKeyRows rows, Sealer sealer, Commits commits, Clock clock) {
    this.rows = rows;
    this.sealer = sealer;
    this.commits = commits;
    this.clock = clock;
  }

  /** With its private half. The first is made when it is first needed. */
  JWK active() {
    SigningKeyRow row = activeRow();
    return parse(new String(sealer.open(KIND, row.id, row.privateKey()), StandardCharsets.UTF_8));
  }

  JWKSet published() {
    return new JWKSet(rows.findAll().stream().map(row -> parse(row.publicKey)).toList());
  }

  /** Makes the first key if it can, so that those who are set up to trust it find one. */
  void prepare() {
    if (sealer.hasKey()) {
      SigningKeyRow _ = activeRow();
    }
  }

  @Override
  public void rootKeyRotated(Commit commit) {
    if (rows.findByRetiredAtIsNull().isPresent()) {
      SigningKeyRow _ = activate(commit, generate());
    }
  }

  @Override
  public void run() {
    if (isDue() && sealer.hasKey()) {
      JWK next = generate();
      commits.run(commit -> {
        if (isDue()) {
          SigningKeyRow _ = activate(commit, next);
        }
      });
    }
    if (!rows.findSpent().isEmpty()) {
      commits.run(_ -> rows.deleteAll(rows.findSpent()));
    }
  }

  @Override
  public Duration interval() {
    return Duration.ofMinutes(1);
  }

  private boolean isDue() {
    return rows.findByRetiredAtIsNull()
        .filter(row -> row.createdAt().plus(LIFE).isBefore(clock.instant()))
        .isPresent();
  }

  private SigningKeyRow activeRow() {
    return rows.findByRetiredAtIsNull()
        .orElseGet(() -> {
          if (!sealer.hasKey()) {
            throw new Refusal(
                Refusal.Kind.UNAVAILABLE,
                "This server has no key to keep identities' signing keys under. Start it with -variable-key-file.");
          }
          JWK first = generate();
          return commits.callEvenOnHold(
              commit -> rows.findByRetiredAtIsNull().orElseGet(() -> activate(commit, first)));
        });
  }

  private SigningKeyRow activate(Commit commit, JWK key) {
    rows.findByRetiredAtIsNull()
        .ifPresent(old -> {
          old.retiredAt = commit.now();
          old.keyId = null;
          old.sealed = null;
          rows.save(old);
        });
    Sealer.Sealed sealed =
        sealer.seal(KIND, key.getKeyID(), key.toJSONString().getBytes(StandardCharsets.UTF_8));
    return rows.save(
        new SigningKeyRow(commit, key.getKeyID(), key.toPublicJWK().toJSONString(), sealed));
  }

  private static JWK generate() {
    try {
      return new RSAKeyGenerator(BITS)
          .keyID(UUID.randomUUID().toString())
          .keyUse(KeyUse.SIGNATURE)
          .algorithm(JWSAlgorithm.RS256)
          .generate();
    } catch (JOSEException e) {
      throw new IllegalStateException("RSA is not available", e);
    }
  }

  private static JWK parse(String json) {
    try {
      return JWK.parse(json);
    } catch (ParseException _) {
      // Without its cause, which could quote the key.
      throw new IllegalStateException("A signing key's row in the database was altered");
    }
  }
}

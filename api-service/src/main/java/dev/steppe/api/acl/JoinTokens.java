package dev.steppe.api.acl;

import dev.steppe.api.platform.auth.AccessSettings;
import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.db.History;
import dev.steppe.api.platform.db.Standing;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.jobspec.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Decides whether a node that the cluster does not know may join it. */
@Component
public class JoinTokens {
  private static final Logger log = LoggerFactory.getLogger(JoinTokens.class);
  private static final int SHORTEST = 32;

  private final AccessSettings settings;
  private final Tokens tokens;
  private final History history;
  private final Clock clock;

  JoinTokens(AccessSettings settings, Tokens tokens, History history, Clock clock)
      throws IOException {
    this.history = history;
    this.settings = settings;
    this.tokens = tokens;
    this.clock = clock;
    // A mistake is better found now than when the first node is turned away.
    List<String> _ = configured(settings);
  }

  /**
   * Says for the audit trail what lets the node in, or refuses.
   *
   * @param applicant what the refusal calls the node
   */
  public String admit(String secret, String applicant, String pool) {
    if (!settings.enabled()) {
      return "Access control is off.";
    }
    if (isConfigured(secret)) {
      requirePool(
          settings.joinTokenPools(),
          pool,
          "Give the servers -join-token-pool (steppe.acl.join-token-pools)");
      return "With the server's join token.";
    }
    Token token =
        tokens
            .withSecret(secret)
            // Nodes that the database has lost need it, and the plan of recovery names them.
            .filter(found -> !found.suspended() || history.standing() == Standing.HELD)
            .map(found -> found.token().value())
            .filter(found -> found.type() == Token.Type.NODE && !found.hasExpired(clock.instant()))
            .orElseThrow(() ->
                new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "Permission denied: %s needs a valid join token. Make one with `steppe acl token create -type=node`, and give it to the agent with -join-token-file"
                        .formatted(applicant)));
    requirePool(
        token.nodePools(),
        pool,
        "Make one with `steppe acl token create -type=node -node-pool NAME`");
    return "With join token %s.".formatted(token.accessor());
  }

  private static void requirePool(List<String> opened, String pool, String remedy) {
    if (!opened.contains(pool) && !opened.contains(Token.ALL_POOLS)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "Permission denied: the join token is not for pool %s. %s"
              .formatted(Names.quoted(pool), remedy));
    }
  }

  private boolean isConfigured(String secret) {
    try {
      return configured(settings).stream()
          .anyMatch(
              known -> MessageDigest.isEqual(TokenSecrets.hash(known), TokenSecrets.hash(secret)));
    } catch (IOException e) {
      log.warn(e.getMessage());
      return false;
    }
  }

  private static List<String> configured(AccessSettings settings) throws IOException {
    List<String> secrets = new ArrayList<>();
    if (!settings.joinToken().isEmpty()) {
      secrets.add(settings.joinToken());
    }
    if (settings.joinTokenFile() != null) {
      if (!Files.isReadable(settings.joinTokenFile())) {
        throw new IOException("Cannot read the join token file " + settings.joinTokenFile());
      }
      secrets.add(Files.readString(settings.joinTokenFile()).replace("\uFEFF", "").strip());
    }
    if (secrets.stream().anyMatch(secret -> secret.length() < SHORTEST)) {
      throw new IOException("A join token needs at least %d characters".formatted(SHORTEST));
    }
    return secrets;
  }
}

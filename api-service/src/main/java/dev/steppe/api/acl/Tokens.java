package dev.steppe.api.acl;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.TokenSecrets;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Documents;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.core.acl.Permissions;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Issues, reads, changes and deletes tokens. */
@Component
public class Tokens {
  public static final Topic TOPIC = new Topic("tokens");

  private static final int MAX_POLICIES = 100;
  private static final int MAX_POOLS = 100;
  private static final int MAX_ROLES = 100;
  private static final int MAX_PER_ACCOUNT = 1000;
  private static final int WITNESSES = 5;
  static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** A new token with its secret, which is never shown again. */
  public record Issued(Stored<Token> token, String secret) {
    @Override
    public String toString() {
      return token.toString();
    }
  }

  /** The token that a secret belongs to. */
  record Presented(Stored<Token> token, boolean suspended) {}

  private final TokenRows rows;
  private final AclRoles roles;
  private final JdbcClient jdbc;
  private final Commits commits;
  private final AuditTrail audit;

  Tokens(TokenRows rows, AclRoles roles, JdbcClient jdbc, Commits commits, AuditTrail audit) {
    this.rows = rows;
    this.roles = roles;
    this.jdbc = jdbc;
    this.commits = commits;
    this.audit = audit;
  }

  public List<Stored<Token>> list() {
    return rows.findAll().stream().map(TokenRow::read).toList();
  }

  public Stored<Token> get(UUID accessor) {
    return row(accessor).read();
  }

  private TokenRow row(UUID accessor) {
    return rows.findById(accessor).orElseThrow(() -> Refusal.notFound("ACL token"));
  }

  /** Issues the first management token, once. With an empty {@code secret}, one is drawn. */
  public Issued bootstrap(String secret) {
    if (!secret.isEmpty() && !UUID_TEXT.matcher(secret).matches()) {
      throw Refusal.invalid("The bootstrap secret must be a UUID.");
    }
    // Also before the commit, so that strangers cannot keep its lock busy.
    refuseSecondBootstrap();
    return commits.callEvenOnHold(commit -> {
      refuseSecondBootstrap();
      if (withSecret(secret).isPresent()) {
        throw Refusal.invalid("Another token has this secret. Choose a new one.");
      }
      jdbc.sql("INSERT INTO acl_bootstrap VALUES (?)").param(commit.index()).update();
      var token =
          new Token(
              UUID.randomUUID(),
              "Bootstrap Token",
              Token.Type.MANAGEMENT,
              List.of(),
              true,
              null,
              List.of(),
              List.of(),
              "");
      return insert(
          commit, "bootstrap", token, secret.isEmpty() ? UUID.randomUUID().toString() : secret);
    });
  }

  /** Issues a token; {@code wanted} is given the time of issue, from which it may expire. */
  public Issued create(Function<Instant, Token> wanted) {
    return commits.callEvenOnHold(commit -> {
      Token token = checked(wanted.apply(commit.now()));
      if (token.hasExpired(commit.now())) {
        throw Refusal.invalid("The token's expiry must lie in the future.");
      }
      return insert(commit, "create", token, UUID.randomUUID().toString());
    });
  }

  /**
   * Issues a token to someone who has signed in, and records that in their name. Never on hold,
   * since the database may have forgotten that a binding rule was deleted.
   */
  public Issued signIn(String method, Function<Instant, Token> wanted) {
    return commits.call(commit -> {
      Token token = checked(wanted.apply(commit.now()));
      if (rows.countByAccountAndExpiresAtAfter(token.account(), commit.now()) >= MAX_PER_ACCOUNT) {
        throw new Refusal(
            Refusal.Kind.FORBIDDEN,
            "Permission denied: this account already has %d tokens that have not expired."
                .formatted(MAX_PER_ACCOUNT));
      }
      String secret = UUID.randomUUID().toString();
      var row = new TokenRow(token, secret);
      row.write(commit, token);
      commit.touch(TOPIC);
      audit.record(
          commit,
          Caller.client(token.accessor(), token.name(), token.account(), Permissions.NONE),
          new AuditEvent(
              AuditEvent.Kind.TOKEN,
              "login",
              "",
              token.accessor().toString(),
              "With auth method %s.".formatted(method),
              AuditEvent.Edit.between(Map.of(), fields(token))));
      return new Issued(rows.save(row).read(), secret);
    });
  }

  /** Changes a token's name, type, policies, roles and pools. */
  public Stored<Token> update(
      UUID accessor,
      String name,
      Token.Type type,
      List<String> policies,
      List<UUID> roleIds,
      List<String> pools) {
    Stored<Token> stored = get(accessor);
    Token token =
        checked(
            new Token(
                accessor,
                name,
                type,
                policies,
                stored.value().global(),
                stored.value().expiresAt(),
                pools,
                roleIds,
                stored.value().account()));
    if (token.equals(stored.value())) {
      return stored;
    }
    return commits.callEvenOnHold(commit -> {
      TokenRow row = row(accessor);
      Token before = row.read().value();
      row.write(commit, token);
      record(commit, "update", token, fields(before), fields(token));
      return rows.save(row).read();
    });
  }

  public long delete(UUID accessor) {
    return commits.runEvenOnHold(commit -> {
      Token before = get(accessor).value();
      rows.deleteById(accessor);
      record(commit, "delete", before, fields(before), Map.of());
    });
  }

  public void deleteExpiredBefore(Instant cutoff) {
    if (rows.existsByExpiresAtBefore(cutoff)) {
      commits.runEvenOnHold(commit -> {
        rows.deleteByExpiresAtBefore(cutoff);
        commit.touch(TOPIC);
      });
    }
  }

  /** Keeps every token from working, since any of them may have been revoked. */
  public void suspendAll() {
    jdbc.sql("UPDATE acl_token SET suspended = true").update();
  }

  public void resumeAll() {
    jdbc.sql("UPDATE acl_token SET suspended = false").update();
  }

  public List<Token> suspended() {
    return rows.findBySuspendedTrueOrderByAccessor().stream()
        .map(row -> row.read().value())
        .toList();
  }

  /** Not through JPA, which took a tenth of what a server spends on a small request. */
  Optional<Presented> withSecret(String secret) {
    return jdbc.sql("SELECT * FROM acl_token WHERE secret_hash = ?")
        .param(TokenSecrets.hash(secret))
        .query((row, _) ->
            new Presented(
                Columns.stored(row, Documents.read(row.getString("state"), Token.class)),
                row.getBoolean("suspended")))
        .optional();
  }

  private void refuseSecondBootstrap() {
    jdbc.sql("SELECT commit_index FROM acl_bootstrap")
        .query(Long.class)
        .optional()
        .ifPresent(index -> {
          throw Refusal.invalid("ACL bootstrap already done (reset index: %d)".formatted(index));
        });
  }

  private Issued insert(Commit commit, String verb, Token token, String secret) {
    var row = new TokenRow(token, secret);
    row.write(commit, token);
    record(commit, verb, token, Map.of(), fields(token));
    return new Issued(rows.save(row).read(), secret);
  }

  private static Token checked(Token token) {
    NameRules.checkText("token name", token.name());
    token.policies().forEach(name -> NameRules.checkName("policy", name));
    token.nodePools().forEach(name -> NameRules.checkText("pool name", name));
    if (token.type() != Token.Type.NODE && !token.nodePools().isEmpty()) {
      throw Refusal.invalid("Only a node token can have NodePools.");
    }
    if (token.nodePools().size() > MAX_POOLS
        || token.nodePools().stream().anyMatch(String::isBlank)) {
      throw Refusal.invalid(
          "A node token takes up to %d pools, each with a name.".formatted(MAX_POOLS));
    }
    boolean granted = !token.policies().isEmpty() || !token.roles().isEmpty();
    if (token.type() != Token.Type.CLIENT && granted) {
      throw Refusal.invalid("Only a client token can have policies or roles.");
    }
    if (token.type() == Token.Type.CLIENT
        && (!granted
            || token.policies().size() > MAX_POLICIES
            || token.roles().size() > MAX_ROLES)) {
      throw Refusal.invalid(
          "A client token needs policies or roles: up to %d and %d."
              .formatted(MAX_POLICIES, MAX_ROLES));
    }
    return token;
  }

  private void record(
      Commit commit,
      String verb,
      Token token,
      Map<String, String> before,
      Map<String, String> after) {
    commit.touch(TOPIC);
    if (!before.isEmpty()) {
      // Some nodes hear of it at once, so that its loss is noticed however soon that follows.
      jdbc.sql("SELECT id FROM node WHERE ready ORDER BY random() LIMIT ?")
          .param(WITNESSES)
          .query((row, _) -> Topic.work(row.getObject(1, UUID.class)))
          .list()
          .forEach(commit::touch);
    }
    audit.record(
        commit,
        new AuditEvent(
            AuditEvent.Kind.TOKEN,
            verb,
            "",
            token.accessor().toString(),
            token.name(),
            AuditEvent.Edit.between(before, after)));
  }

  private Map<String, String> fields(Token token) {
    return Map.of(
        "name",
        token.name(),
        "type",
        token.type().name().toLowerCase(Locale.ROOT),
        "policies",
        String.join(", ", token.policies()),
        "roles",
        roles.heldBy(token).stream()
            .map(role -> role.value().name())
            .collect(Collectors.joining(", ")),
        "account",
        token.account(),
        "pools",
        String.join(", ", token.nodePools()),
        "expires",
        Objects.toString(token.expiresAt(), ""));
  }
}

package dev.steppe.api.acl;

import dev.steppe.api.audit.Act;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.security.Secrets;
import dev.steppe.api.store.Columns;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Commits;
import dev.steppe.api.store.Documents;
import dev.steppe.api.store.Labels;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Stored;
import dev.steppe.api.store.Topic;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Issues, reads, changes and deletes tokens. */
@Component
public class Tokens {
  public static final Topic TOPIC = new Topic("tokens");

  private static final int MAX_POLICIES = 100;
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** A new token with its secret, which is never shown again. */
  public record Issued(Stored<Token> token, String secret) {
    @Override
    public String toString() {
      return token.toString();
    }
  }

  private final JdbcClient jdbc;
  private final Commits commits;
  private final AuditTrail audit;

  Tokens(JdbcClient jdbc, Commits commits, AuditTrail audit) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.audit = audit;
  }

  public List<Stored<Token>> list() {
    return where("true");
  }

  public Stored<Token> get(UUID accessor) {
    return where("accessor = ?", accessor).stream()
        .findFirst()
        .orElseThrow(() -> Refusal.notFound("ACL token"));
  }

  /** Issues the first management token, once. With an empty {@code secret}, one is drawn. */
  public Issued bootstrap(String secret) {
    if (!secret.isEmpty() && !UUID_TEXT.matcher(secret).matches()) {
      throw invalid("The bootstrap secret must be a UUID.");
    }
    // Also before the commit, so that strangers cannot keep its lock busy.
    refuseSecondBootstrap();
    return commits.call(commit -> {
      refuseSecondBootstrap();
      if (withSecret(secret).isPresent()) {
        throw invalid("Another token has this secret. Choose a new one.");
      }
      jdbc.sql("INSERT INTO acl_bootstrap VALUES (?)").param(commit.index()).update();
      var token =
          new Token(
              UUID.randomUUID(), "Bootstrap Token", Token.Type.MANAGEMENT, List.of(), true, null);
      return insert(
          commit, "bootstrap", token, secret.isEmpty() ? UUID.randomUUID().toString() : secret);
    });
  }

  /** Issues a token; {@code wanted} is given the time of issue, from which it may expire. */
  public Issued create(Function<Instant, Token> wanted) {
    return commits.call(commit -> {
      Token token = checked(wanted.apply(commit.now()));
      if (token.hasExpired(commit.now())) {
        throw invalid("The token's expiry must lie in the future.");
      }
      return insert(commit, "create", token, UUID.randomUUID().toString());
    });
  }

  /** Changes a token's name, type and policies. */
  public Stored<Token> update(UUID accessor, String name, Token.Type type, List<String> policies) {
    Stored<Token> stored = get(accessor);
    Token token =
        checked(
            new Token(
                accessor,
                name,
                type,
                policies,
                stored.value().global(),
                stored.value().expiresAt()));
    if (token.equals(stored.value())) {
      return stored;
    }
    return commits.call(commit -> {
      Token before = get(accessor).value();
      jdbc.sql(
              "UPDATE acl_token SET state = ?::json, modify_index = ?, modified_at = ? WHERE accessor = ?")
          .params(Documents.write(token), commit.index(), Columns.timestamp(commit.now()), accessor)
          .update();
      record(commit, "update", token, fields(before), fields(token));
      return get(accessor);
    });
  }

  public long delete(UUID accessor) {
    return commits.run(commit -> {
      Token before = get(accessor).value();
      jdbc.sql("DELETE FROM acl_token WHERE accessor = ?").param(accessor).update();
      record(commit, "delete", before, fields(before), Map.of());
    });
  }

  public void deleteExpiredBefore(Instant cutoff) {
    OffsetDateTime time = Columns.timestamp(cutoff);
    if (!where("expires_at < ?", time).isEmpty()) {
      commits.run(commit -> {
        jdbc.sql("DELETE FROM acl_token WHERE expires_at < ?").param(time).update();
        commit.touch(TOPIC);
      });
    }
  }

  Optional<Token> withSecret(String secret) {
    return where("secret_hash = ?", (Object) Secrets.hash(secret)).stream()
        .findFirst()
        .map(Stored::value);
  }

  private void refuseSecondBootstrap() {
    jdbc.sql("SELECT commit_index FROM acl_bootstrap")
        .query(Long.class)
        .optional()
        .ifPresent(index -> {
          throw invalid("ACL bootstrap already done (reset index: %d)".formatted(index));
        });
  }

  private Issued insert(Commit commit, String verb, Token token, String secret) {
    jdbc.sql(
            "INSERT INTO acl_token VALUES (:accessor, :hash, :state::json, :expiry, :index, :index, :now, :now)")
        .param("accessor", token.accessor())
        .param("hash", Secrets.hash(secret))
        .param("state", Documents.write(token))
        .param("expiry", token.expiresAt() == null ? null : Columns.timestamp(token.expiresAt()))
        .param("index", commit.index())
        .param("now", Columns.timestamp(commit.now()))
        .update();
    record(commit, verb, token, Map.of(), fields(token));
    return new Issued(get(token.accessor()), secret);
  }

  private static Token checked(Token token) {
    Labels.checkText("token name", token.name());
    token.policies().forEach(name -> Labels.checkName("policy", name));
    if (token.type() != Token.Type.CLIENT && !token.policies().isEmpty()) {
      throw invalid("Only a client token can have policies.");
    }
    if (token.type() == Token.Type.CLIENT
        && (token.policies().isEmpty() || token.policies().size() > MAX_POLICIES)) {
      throw invalid("A client token needs from 1 to %d policies.".formatted(MAX_POLICIES));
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
    audit.record(
        commit,
        new Act(
            Act.Kind.TOKEN,
            verb,
            "",
            token.accessor().toString(),
            token.name(),
            Act.Edit.between(before, after)));
  }

  private static Map<String, String> fields(Token token) {
    return Map.of(
        "name",
        token.name(),
        "type",
        token.type().name().toLowerCase(Locale.ROOT),
        "policies",
        String.join(", ", token.policies()),
        "expires",
        Objects.toString(token.expiresAt(), ""));
  }

  private List<Stored<Token>> where(String condition, Object... arguments) {
    return jdbc.sql("SELECT * FROM acl_token WHERE %s ORDER BY create_index".formatted(condition))
        .params(arguments)
        .query((row, _) -> Columns.stored(row, Documents.read(row.getString("state"), Token.class)))
        .list();
  }

  private static Refusal invalid(String message) {
    return new Refusal(Refusal.Kind.INVALID, message);
  }
}

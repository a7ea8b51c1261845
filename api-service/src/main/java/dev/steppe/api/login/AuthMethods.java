package dev.steppe.api.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.api.variable.SealedValues;
import dev.steppe.jobspec.text.Durations;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.acl.AuthMethodConfig;
import dev.steppe.wire.acl.AuthMethodRequest;
import dev.steppe.wire.json.WireJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Reads and writes auth methods, and keeps their client secrets sealed. */
@Component
class AuthMethods {
  static final Topic TOPIC = new Topic("auth-methods");
  private static final String SECRET = "client secret";

  private final AuthMethodRows rows;
  private final SealedValues sealed;
  private final Commits commits;
  private final AuditTrail audit;

  AuthMethods(AuthMethodRows rows, SealedValues sealed, Commits commits, AuditTrail audit) {
    this.rows = rows;
    this.sealed = sealed;
    this.commits = commits;
    this.audit = audit;
  }

  List<Stored<AuthMethod>> list() {
    return rows.findByOrderByName().stream().map(AuthMethodRow::read).toList();
  }

  Optional<Stored<AuthMethod>> find(String name) {
    return NameRules.isName(name) ? rows.findById(name).map(AuthMethodRow::read) : Optional.empty();
  }

  Stored<AuthMethod> get(String name) {
    return find(name).orElseThrow(() -> Refusal.notFound("ACL auth-method"));
  }

  /** For a name in a request's body, which is bad input if it names nothing. */
  AuthMethod require(String name) {
    return find(name)
        .orElseThrow(
            () -> Refusal.invalid("There is no auth method %s.".formatted(Names.quoted(name))))
        .value();
  }

  /** Empty for a public client. */
  String secretOf(AuthMethod method) {
    return sealed.find(SECRET, method.name()).map(bytes -> new String(bytes, UTF_8)).orElse("");
  }

  Stored<AuthMethod> apply(String name, AuthMethodRequest request) {
    NameRules.checkName("auth method", name);
    String secret = AuthMethodReader.secretIn(request);
    return commits.callEvenOnHold(commit -> {
      Optional<Stored<AuthMethod>> stored = find(name);
      AuthMethod before = stored.map(Stored::value).orElse(null);
      AuthMethod method = AuthMethodReader.read(name, request, before);
      refuseSecondDefault(method);
      boolean newSecret =
          method.hasSecret()
              && !secret.equals(AuthMethodConfig.REDACTED)
              && !secret.equals(secretOf(method));
      if (!newSecret && method.equals(before)) {
        return stored.orElseThrow();
      }
      if (newSecret) {
        sealed.requireKey();
        sealed.put(commit, SECRET, name, secret.getBytes(UTF_8));
      } else if (!method.hasSecret()) {
        sealed.remove(SECRET, name);
      }
      AuthMethodRow row = rows.findById(name).orElseGet(AuthMethodRow::new);
      row.name = name;
      row.write(commit, method);
      record(
          commit,
          before == null ? "create" : "update",
          name,
          newSecret ? "With a new client secret." : "",
          AuditEvent.Edit.between(before == null ? Map.of() : fields(before), fields(method)));
      return rows.save(row).read();
    });
  }

  /** Its binding rules go with it. The tokens that it issued last until they expire. */
  long delete(String name) {
    return commits.runEvenOnHold(commit -> {
      AuthMethod before = get(name).value();
      rows.deleteById(name);
      sealed.remove(SECRET, name);
      record(
          commit,
          "delete",
          name,
          "With its binding rules.",
          AuditEvent.Edit.between(fields(before), Map.of()));
    });
  }

  private void refuseSecondDefault(AuthMethod method) {
    for (Stored<AuthMethod> other : list()) {
      if (method.preferred()
          && other.value().preferred()
          && !other.value().name().equals(method.name())) {
        throw Refusal.invalid(
            "The default auth method is already %s.".formatted(Names.quoted(other.value().name())));
      }
    }
  }

  private void record(
      Commit commit, String verb, String name, String detail, List<AuditEvent.Edit> edits) {
    commit.touch(TOPIC);
    audit.record(
        commit, new AuditEvent(AuditEvent.Kind.AUTH_METHOD, verb, "", name, detail, edits));
  }

  private static Map<String, String> fields(AuthMethod method) {
    Map<String, String> fields =
        new HashMap<>(
            Map.of(
                "Type",
                method.type().name(),
                "TokenLocality",
                AuthMethodViews.locality(method),
                "TokenNameFormat",
                method.tokenNameFormat(),
                "MaxTokenTTL",
                Durations.format(method.tokenLife()),
                "Default",
                Boolean.toString(method.preferred())));
    JsonNode config = WireJson.client().valueToTree(AuthMethodViews.config(method));
    config.forEachEntry((key, value) -> {
      if (value.isString() || value.asBoolean(false) || !value.isEmpty()) {
        fields.put(key, value.isString() ? value.asString() : value.toString());
      }
    });
    return fields;
  }
}

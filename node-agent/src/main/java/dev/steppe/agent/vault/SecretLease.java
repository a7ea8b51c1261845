package dev.steppe.agent.vault;

import dev.steppe.jobspec.template.TemplateQuery;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * An answer that Vault would not give twice, such as a database login or a certificate.
 *
 * @param issuedTo the accessor of the token whose end revokes it, or empty text
 * @param replacedEnds when the lease that it replaces runs out
 */
record SecretLease(
    TemplateQuery query,
    JsonNode answer,
    Term term,
    String issuedTo,
    @Nullable Instant replacedEnds) {

  /** Empty if the answer is one that can simply be read again. */
  static Optional<SecretLease> of(
      TemplateQuery query, VaultClient.Answer answer, String accessor, Instant asked) {
    JsonNode body =
        answer.body().isObject() ? answer.body() : JsonNodeFactory.instance.objectNode();
    boolean revocable =
        !body.path("lease_id").asString("").isEmpty() || body.path("auth").isObject();
    JsonNode expiration = body.at("/data/expiration");
    Term term;
    if (revocable) {
      term = Term.granted(lengthOf(body), grantOf(body).path("renewable").asBoolean(false), asked);
    } else if (query.kind() != TemplateQuery.Kind.SECRET_WRITE) {
      return Optional.empty();
    } else if (expiration.isIntegralNumber()) {
      // By Vault's own clock, which need not agree with the cluster's.
      term =
          Term.granted(
              Duration.between(answer.at(), Instant.ofEpochSecond(expiration.longValue())),
              false,
              asked);
    } else {
      term = Term.FOREVER;
    }
    return Optional.of(new SecretLease(query, body, term, revocable ? accessor : "", null));
  }

  /** What an answer grants: a token's time if it holds one, and else its lease's. */
  static Duration lengthOf(JsonNode body) {
    return Duration.ofSeconds(grantOf(body).path("lease_duration").asLong(0));
  }

  VaultClient.Answer renew(VaultClient vault, String token)
      throws IOException, InterruptedException {
    String increment = term.length().toSeconds() + "s";
    return answer.path("auth").isObject()
        ? vault.write(
            answer.at("/auth/client_token").asString(""),
            "auth/token/renew-self",
            Map.of("increment", increment))
        : vault.write(
            token,
            "sys/leases/renew",
            Map.of("lease_id", answer.path("lease_id").asString(""), "increment", increment));
  }

  SecretLease with(Term next) {
    return new SecretLease(query, answer, next, issuedTo, replacedEnds);
  }

  SecretLease replacing(SecretLease old) {
    return new SecretLease(query, answer, term, issuedTo, old.term.ends());
  }

  private static JsonNode grantOf(JsonNode body) {
    return body.path("auth").isObject() ? body.path("auth") : body;
  }

  @Override
  public String toString() {
    return "Lease[" + term + "]";
  }
}

package dev.steppe.agent.vault;

import dev.steppe.jobspec.template.TemplateQuery;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Sends a query to the secrets engine at its path, in the form that KV version 2 needs if that is
 * there.
 */
record Engines(VaultClient vault, String token) {
  private static final Pattern OWN_ROUTE =
      Pattern.compile("(data|metadata|subkeys|delete|undelete|destroy)(/.*)?|config");

  /** A path in KV version 2, in two parts. */
  private record Versioned(String mount, String rest) {
    /** Users may write the path as `vault kv` takes it. */
    String under(String route) {
      return mount + (OWN_ROUTE.matcher(rest).matches() ? rest : route + "/" + rest);
    }
  }

  VaultClient.Answer ask(TemplateQuery query) throws IOException, InterruptedException {
    String path = query.name();
    Optional<Versioned> kv = versioned(path);
    return switch (query.kind()) {
      case SECRETS ->
          vault.read(
              token, kv.map(found -> found.under("metadata")).orElse(path), Map.of("list", "true"));
      case SECRET_WRITE ->
          vault.write(
              token,
              kv.map(found -> found.under("data")).orElse(path),
              kv.isPresent() ? Map.of("data", query.parameters()) : query.parameters());
      default ->
          vault.read(token, kv.map(found -> found.under("data")).orElse(path), query.parameters());
    };
  }

  private Optional<Versioned> versioned(String path) throws IOException, InterruptedException {
    VaultClient.Answer answer = vault.read(token, "sys/internal/ui/mounts/" + path, Map.of());
    if (!answer.succeeded() && !answer.isFinal()) {
      throw vault.failure(answer);
    }
    JsonNode engine = answer.body().path("data");
    String mount = engine.path("path").asString("");
    return engine.at("/options/version").asString("").equals("2") && (path + "/").startsWith(mount)
        ? Optional.of(new Versioned(mount, path.substring(Math.min(path.length(), mount.length()))))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return "Engines";
  }
}

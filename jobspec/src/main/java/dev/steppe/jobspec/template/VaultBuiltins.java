package dev.steppe.jobspec.template;

import static dev.steppe.jobspec.template.ResponseReader.text;
import static dev.steppe.jobspec.template.ResponseReader.whole;

import dev.steppe.jobspec.template.TemplateQuery.Kind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Functions that read from Vault, and write to it for what it answers. */
final class VaultBuiltins {
  private VaultBuiltins() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "secret",
            1,
            Builtin.ANY,
            call -> secret(call, ask(call, call.count() == 1 ? Kind.SECRET : Kind.SECRET_WRITE))),
        new Builtin("pkiCert", 1, Builtin.ANY, call -> certificate(ask(call, Kind.SECRET_WRITE))),
        Builtin.of("secrets", 1, VaultBuiltins::names));
  }

  /** The arguments after the path are what is written, each as {@code KEY=VALUE}. */
  private static JsonNode ask(Call call, Kind kind) {
    String[] pathAndQuery = call.text(0).strip().split("\\?", 2);
    Stream<String> pairs =
        Stream.concat(
            Stream.of(pathAndQuery).skip(1).flatMap(query -> Stream.of(query.split("&", -1))),
            call.from(1).stream().map(Call::asText));
    Map<String, String> parameters = new HashMap<>();
    pairs
        .filter(pair -> !pair.isEmpty())
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> {
          if (pair.length < 2) {
            throw new RenderException("expected KEY=VALUE after the path");
          }
          parameters.put(pair[0].strip(), pair[1].strip());
        });
    String path = TemplateQuery.withoutOuterSlashes(pathAndQuery[0]);
    return path.isEmpty()
        ? NullNode.getInstance()
        : call.askUntil(new TemplateQuery(kind, path, parameters), ResponseReader::exists);
  }

  private static Object secret(Call call, JsonNode answer) {
    if (answer.isNull()) {
      return GoValues.NIL;
    }
    JsonNode auth = answer.path("auth");
    return Struct.of(
        "RequestID", text(answer, "request_id"),
        "LeaseID", text(answer, "lease_id"),
        "LeaseDuration", whole(answer, "lease_duration"),
        "Renewable", answer.path("renewable").asBoolean(false),
        "Data",
            answer.path("data").isObject()
                ? GoJson.exactValue(answer.path("data"), call.budget())
                : Dict.empty(),
        "Warnings", ResponseReader.sorted(answer.path("warnings")),
        "Auth", auth.isObject() ? auth(auth) : GoValues.NIL);
  }

  private static Struct auth(JsonNode auth) {
    return Struct.of(
        "ClientToken", text(auth, "client_token"),
        "Accessor", text(auth, "accessor"),
        "Policies", ResponseReader.sorted(auth.path("policies")),
        "Metadata", ResponseReader.textMap(auth.path("metadata")),
        "LeaseDuration", whole(auth, "lease_duration"),
        "Renewable", auth.path("renewable").asBoolean(false));
  }

  private static Struct certificate(JsonNode answer) {
    JsonNode data = answer.path("data");
    Map<String, Object> parts =
        new LinkedHashMap<>(
            Struct.of(
                    "Cert", pem(data.path("certificate")),
                    "Key", pem(data.path("private_key")),
                    "CA", pem(data.path("issuing_ca")),
                    "CAChain", data.path("ca_chain").valueStream().map(VaultBuiltins::pem).toList())
                .fields());
    // Templates that were written for `secret` reach the same parts through Data.
    parts.put("Data", new Struct(new LinkedHashMap<>(parts), null));
    return new Struct(parts, null);
  }

  private static String pem(JsonNode text) {
    return text.isString() ? text.asString().strip() + "\n" : "";
  }

  private static List<String> names(Call call) {
    String path = TemplateQuery.withoutOuterSlashes(call.text(0).strip());
    return path.isEmpty()
        ? List.of()
        : ResponseReader.sorted(call.ask(TemplateQuery.of(Kind.SECRETS, path)).at("/data/keys"));
  }
}

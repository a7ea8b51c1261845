package dev.steppe.api.http;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What a client that was generated from an OpenAPI document relies on, as one line for each route,
 * parameter, header and field. A line is {@code OWNER | PART | TYPE}.
 */
record ApiContract(SortedSet<String> lines) {
  private static final String REQUIRED = " | required";

  static ApiContract of(JsonNode document) {
    var contract = new ApiContract(new TreeSet<>());
    document
        .path("paths")
        .forEachEntry((path, methods) ->
            methods.forEachEntry((method, operation) ->
                contract.addOperation(method.toUpperCase(Locale.ROOT) + " " + path, operation)));
    document.at("/components/schemas").forEachEntry(contract::addSchema);
    return contract;
  }

  /** What would break a client of the earlier contract. */
  List<String> breaches(ApiContract earlier) {
    Set<String> owners = earlier.lines.stream().map(ApiContract::owner).collect(Collectors.toSet());
    Stream<String> lost =
        earlier.lines.stream()
            .filter(line -> !line.endsWith(REQUIRED) && !lines.contains(line))
            .map(line -> "removed or changed: " + line);
    Stream<String> demanded =
        lines.stream()
            .filter(line ->
                line.endsWith(REQUIRED)
                    && !earlier.lines.contains(line)
                    && owners.contains(owner(line)))
            .map(line -> "newly required: " + line);
    return Stream.concat(lost, demanded).toList();
  }

  private void addOperation(String route, JsonNode operation) {
    add(route, "name", operation.path("operationId").asString(""), false);
    add(route, "tag", operation.at("/tags/0").asString(""), false);
    for (JsonNode parameter : operation.path("parameters")) {
      String name = parameter.path("in").asString() + " " + parameter.path("name").asString();
      add(route, name, type(parameter.path("schema")), parameter.path("required").asBoolean(false));
    }
    JsonNode body = operation.path("requestBody");
    body.path("content")
        .forEachEntry((media, content) ->
            add(
                route,
                "body " + media,
                type(content.path("schema")),
                body.path("required").asBoolean(false)));
    operation
        .path("responses")
        .forEachEntry((status, response) -> {
          response
              .path("content")
              .forEachEntry((media, content) ->
                  add(route, status + " " + media, type(content.path("schema")), false));
          if (status.startsWith("2")) {
            response
                .path("headers")
                .forEachEntry((name, header) ->
                    add(route, status + " " + name, type(header.path("schema")), false));
          }
        });
  }

  private void addSchema(String name, JsonNode schema) {
    List<String> required = schema.path("required").valueStream().map(JsonNode::asString).toList();
    schema
        .path("properties")
        .forEachEntry((field, property) -> {
          add(name, field, type(property), required.contains(field));
          property.path("enum").forEach(value -> add(name, field, "may be " + value, false));
        });
  }

  private void add(String owner, String part, String type, boolean required) {
    lines.add(owner + " | " + part + " | " + type);
    if (required) {
      lines.add(owner + " | " + part + REQUIRED);
    }
  }

  private static String type(JsonNode schema) {
    if (schema.has("$ref")) {
      return schema.path("$ref").asString().replaceFirst(".*/", "");
    }
    if (schema.has("items")) {
      return "list of " + type(schema.path("items"));
    }
    if (schema.path("additionalProperties").isObject()) {
      return "map of " + type(schema.path("additionalProperties"));
    }
    for (String choice : List.of("oneOf", "anyOf", "allOf")) {
      if (schema.has(choice)) {
        return choice + schema.path(choice).valueStream().map(ApiContract::type).toList();
      }
    }
    String type = schema.has("type") ? schema.path("type").toString().replace("\"", "") : "any";
    return (type + " " + schema.path("format").asString("")).strip();
  }

  private static String owner(String line) {
    return line.substring(0, line.indexOf(" | "));
  }
}

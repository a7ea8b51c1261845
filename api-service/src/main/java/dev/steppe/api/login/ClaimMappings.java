package dev.steppe.api.login;

import dev.steppe.jobspec.text.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Which claims rules may use, as `value.NAME` and `list.NAME`. Each key is a claim's name or a JSON
 * pointer.
 */
record ClaimMappings(Map<String, String> values, Map<String, String> lists) {

  boolean offers(List<String> selector) {
    Map<String, String> mapped =
        switch (selector.getFirst()) {
          case "value" -> values;
          case "list" -> lists;
          default -> Map.of();
        };
    return selector.size() > 1 && mapped.containsValue(selector.get(1));
  }

  /** A claim that is absent is empty. */
  Map<String, String> valuesIn(JsonNode claims) {
    Map<String, String> found = new HashMap<>();
    values.forEach((claim, name) -> found.put(name, text(claim, find(claims, claim))));
    return found;
  }

  /** Providers send a list of one as that one. */
  Map<String, List<String>> listsIn(JsonNode claims) {
    Map<String, List<String>> found = new HashMap<>();
    lists.forEach((claim, name) -> {
      JsonNode value = find(claims, claim);
      found.put(
          name,
          (value.isArray() ? value.valueStream() : Stream.of(value))
              .map(item -> text(claim, item))
              .filter(item -> !item.isEmpty())
              .toList());
    });
    return found;
  }

  private static JsonNode find(JsonNode claims, String claim) {
    return claim.startsWith("/") ? claims.at(claim) : claims.path(claim);
  }

  private static String text(String claim, JsonNode value) {
    if (value.isContainer()) {
      throw LoginRefusals.denied(
          "the claim %s is not of the kind that the auth method maps it as"
              .formatted(Names.quoted(claim)));
    }
    return value.isNull() || value.isMissingNode() ? "" : value.asString();
  }
}

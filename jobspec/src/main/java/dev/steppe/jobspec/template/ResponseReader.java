package dev.steppe.jobspec.template;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the JSON that Consul and the servers answer with. */
final class ResponseReader {
  private ResponseReader() {}

  static boolean exists(JsonNode answer) {
    return !answer.isNull();
  }

  static String text(JsonNode json, String field) {
    return json.path(field).isValueNode() && exists(json.path(field))
        ? json.path(field).asString()
        : "";
  }

  static long whole(JsonNode json, String field) {
    return json.path(field).longValue(0);
  }

  static List<String> sorted(JsonNode texts) {
    return texts.valueStream().map(JsonNode::asString).sorted().toList();
  }

  static Dict textMap(JsonNode json) {
    Dict map = Dict.of(Map.of(), "");
    json.propertyNames().forEach(key -> map.entries().put(key, text(json, key)));
    return map;
  }

  /** Makes an object of each item, in the order of the texts at these JSON pointers. */
  static List<Struct> each(
      Call call, Stream<JsonNode> items, Function<JsonNode, Struct> object, String... order) {
    Comparator<JsonNode> comparator = (_, _) -> 0;
    for (String pointer : order) {
      comparator = comparator.thenComparing(item -> item.at(pointer).asString(""));
    }
    List<Struct> objects = items.sorted(comparator).map(object).toList();
    objects.forEach(made -> call.budget().spendOnItems(made.fields().size()));
    return objects;
  }
}

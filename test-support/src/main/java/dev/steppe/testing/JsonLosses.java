package dev.steppe.testing;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Compares JSON across releases: a later one may add fields, and may not drop or alter one. */
public final class JsonLosses {
  private JsonLosses() {}

  /** A line for each value of {@code released} that {@code now} lacks or has otherwise. */
  public static List<String> between(JsonNode released, JsonNode now) {
    return at("", released, now).toList();
  }

  private static Stream<String> at(String path, JsonNode released, JsonNode now) {
    if (released.isObject() && now.isObject()) {
      return released.propertyNames().stream()
          .flatMap(name -> at(path + "/" + name, released.path(name), now.path(name)));
    }
    if (released.isArray() && now.isArray() && released.size() == now.size()) {
      return IntStream.range(0, released.size())
          .boxed()
          .flatMap(i -> at(path + "/" + i, released.path(i), now.path(i)));
    }
    return released.equals(now)
        ? Stream.empty()
        : Stream.of("%s was %s, and is %s".formatted(path, released, now));
  }
}

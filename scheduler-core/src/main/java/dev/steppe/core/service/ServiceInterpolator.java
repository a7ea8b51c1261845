package dev.steppe.core.service;

import dev.steppe.core.environment.Environment;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Interpolates the kinds of value that a service block holds. */
record ServiceInterpolator(Environment environment) {

  String text(String text) {
    return environment.interpolate(text);
  }

  String textOr(String text, String fallback) {
    return text.isEmpty() ? fallback : text(text);
  }

  /** Tags are a set, but are registered in the order in which they were written. */
  List<String> tags(List<String> tags) {
    return tags.stream().map(this::text).distinct().toList();
  }

  Map<String, String> map(Map<String, String> map) {
    Map<String, String> resolved = new TreeMap<>();
    map.forEach((key, value) -> resolved.put(text(key), text(value)));
    return resolved;
  }

  Map<String, Object> settings(Map<?, ?> settings) {
    Map<String, Object> resolved = new TreeMap<>();
    settings.forEach((key, value) -> resolved.put(text(String.valueOf(key)), setting(value)));
    return resolved;
  }

  private Object setting(Object value) {
    return switch (value) {
      case String text -> text(text);
      case List<?> items -> items.stream().map(this::setting).toList();
      case Map<?, ?> nested -> settings(nested);
      default -> value;
    };
  }
}

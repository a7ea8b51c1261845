package dev.steppe.jobspec.template;

import dev.steppe.jobspec.text.Names;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A map, whose keys are always visited in order. */
final class Dict {
  private final SortedMap<String, Object> entries;
  private final Object absent;
  private final Map<String, Object> properties;

  /**
   * Makes an empty or filled map.
   *
   * @param absent what a missing key reads as
   * @param properties what can be read like a key, but is not an entry
   */
  Dict(Map<String, ?> entries, Object absent, Map<String, Object> properties) {
    this.entries = new TreeMap<>(entries);
    this.absent = absent;
    this.properties = properties;
  }

  static Dict empty() {
    return of(Map.of(), GoValues.NIL);
  }

  static Dict of(Map<String, ?> entries, Object absent) {
    return new Dict(entries, absent, Map.of());
  }

  /** Only the function that made a map, and the scratch pad, change it. */
  SortedMap<String, Object> entries() {
    return entries;
  }

  Object get(String key) {
    return entries.getOrDefault(key, absent);
  }

  Object field(String name, boolean mustExist) {
    if (mustExist && !properties.containsKey(name) && !entries.containsKey(name)) {
      throw new RenderException("the map has no key " + Names.quoted(name));
    }
    return properties.getOrDefault(name, get(name));
  }
}

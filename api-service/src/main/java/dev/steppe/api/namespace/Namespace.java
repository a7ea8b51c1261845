package dev.steppe.api.namespace;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A set of jobs and variables whose names are their own. */
public record Namespace(String name, String description, Map<String, String> meta) {
  public Namespace {
    meta = Collections.unmodifiableMap(new TreeMap<>(meta));
  }
}

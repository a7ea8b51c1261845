package dev.steppe.api.pool;

import dev.steppe.api.namespace.PoolRules;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A set of nodes that a job can ask for. */
record NodePool(String name, String description, Map<String, String> meta) {
  NodePool {
    meta = Collections.unmodifiableMap(new TreeMap<>(meta));
  }

  boolean includes(String named) {
    return name.equals(PoolRules.ALL) || name.equals(named);
  }
}

package dev.steppe.api.namespace;

import dev.steppe.wire.cluster.NamespaceView;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A set of jobs and variables whose names are their own. */
public record Namespace(String name, String description, Map<String, String> meta) {
  public Namespace {
    meta = Collections.unmodifiableMap(new TreeMap<>(meta));
  }

  /**
   * In the meta, which Nomad's clients keep when they change a namespace, unlike a field of ours.
   */
  public boolean requiresApproval() {
    return meta.containsKey(NamespaceView.APPROVAL);
  }
}

package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import java.util.Map;

/** A set of jobs and variables whose names are their own. */
@Wire
public record NamespaceView(
    String name, String description, Map<String, String> meta, long createIndex, long modifyIndex) {
  /** The key of the meta that makes a namespace require approval. Its only value is "required". */
  public static final String APPROVAL = "steppe_approval";
}

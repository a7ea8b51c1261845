package dev.steppe.api.node;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A node's latest drain, with what the operator said about it. */
public record LastDrain(
    Instant startedAt, Instant updatedAt, Status status, Map<String, String> meta) {

  public enum Status {
    DRAINING,
    COMPLETE,
    CANCELED
  }

  public LastDrain {
    meta = Collections.unmodifiableMap(new TreeMap<>(meta));
  }

  /** This drain at a later moment; {@code more} adds to what was said about it. */
  public LastDrain then(Status next, Instant at, Map<String, String> more) {
    Map<String, String> all = new HashMap<>(meta);
    all.putAll(more);
    return new LastDrain(startedAt, at, next, all);
  }
}

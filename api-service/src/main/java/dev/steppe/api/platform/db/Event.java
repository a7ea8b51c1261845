package dev.steppe.api.platform.db;

import java.util.List;

/**
 * A change that the event stream tells of.
 *
 * @param type such as {@code JobRegistered}
 * @param keys the object's ID, then other IDs by which a subscriber may ask for it
 * @param namespace empty for what belongs to the whole cluster
 * @param document the object as the commit left it, as {@link Documents} writes it
 */
public record Event(Kind kind, String type, List<String> keys, String namespace, String document) {
  /** What changed. Nomad calls this the topic. */
  public enum Kind {
    JOB,
    ALLOCATION,
    DEPLOYMENT,
    EVALUATION,
    NODE,
    SERVICE
  }

  public Event {
    keys = List.copyOf(keys);
  }
}

package dev.steppe.core.cluster;

/** A job's identity in a cluster. */
public record JobKey(String namespace, String id) {
  @Override
  public String toString() {
    return id + "@" + namespace;
  }
}

package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.AccessMode;

/**
 * An allocation's hold on one volume. It is part of the allocation's grant, so the two are made and
 * given up together.
 *
 * @param name the volume's name in the group
 * @param namespace the volume's; empty for one of a node's settings
 * @param source the name or ID that was asked for, with its index if it has one
 * @param id empty for a volume of a node's settings
 * @param plugin the CSI plugin that mounts it, or empty
 * @param path where a dynamic host volume is on its node, or empty
 * @param sticky whether the slot must come back to this volume
 */
public record VolumeClaim(
    String name,
    Kind kind,
    String namespace,
    String source,
    String id,
    String plugin,
    String path,
    AccessMode mode,
    boolean writes,
    boolean sticky) {

  public enum Kind {
    /** A host volume of the node's settings. */
    STATIC,
    /** A host volume that was created or registered through the API. */
    DYNAMIC,
    CSI
  }

  /** Whether the two are on one volume, which they cannot use at the same time. */
  public boolean excludes(VolumeClaim other, boolean sameNode) {
    boolean sameVolume =
        kind == other.kind
            && namespace.equals(other.namespace)
            && source.equals(other.source)
            && (sameNode || kind == Kind.CSI);
    return sameVolume && !(admits(other, sameNode) && other.admits(this, sameNode));
  }

  private boolean admits(VolumeClaim other, boolean sameNode) {
    boolean twoWriters = writes && other.writes;
    if (kind != Kind.CSI) {
      return mode != AccessMode.SINGLE_NODE_SINGLE_WRITER || !twoWriters;
    }
    return switch (mode) {
      case SINGLE_NODE_WRITER, SINGLE_NODE_SINGLE_WRITER -> false;
      case SINGLE_NODE_READER_ONLY -> sameNode && !other.writes;
      case SINGLE_NODE_MULTI_WRITER -> sameNode;
      case MULTI_NODE_READER_ONLY -> !other.writes;
      case MULTI_NODE_SINGLE_WRITER -> !twoWriters;
      case MULTI_NODE_MULTI_WRITER -> true;
    };
  }
}

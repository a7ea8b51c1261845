package dev.steppe.core.placement;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.NodeProfile.Capacity;

/** The resources that are counted, as opposed to cores and ports, which are named. */
enum Resource {
  CPU("cpu", " MHz"),
  MEMORY("memory", " MB"),
  DISK("disk", " MB");

  private final String dimension;
  private final String unit;

  Resource(String dimension, String unit) {
    this.dimension = dimension;
    this.unit = unit;
  }

  String dimension() {
    return dimension;
  }

  long of(Grant grant) {
    return switch (this) {
      case CPU -> grant.cpuMhz();
      case MEMORY -> grant.memoryMb();
      case DISK -> grant.diskMb();
    };
  }

  long of(Capacity capacity) {
    return switch (this) {
      case CPU -> capacity.cpuMhz();
      case MEMORY -> capacity.memoryMb();
      case DISK -> capacity.diskMb();
    };
  }

  Obstacle shortage(long needed, long free, Capacity capacity) {
    return Obstacle.exhausted(
        dimension,
        "needs "
            + needed
            + unit
            + ", "
            + Math.max(0, free)
            + " of "
            + of(capacity)
            + unit
            + " free");
  }
}

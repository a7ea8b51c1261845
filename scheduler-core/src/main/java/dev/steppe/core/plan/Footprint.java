package dev.steppe.core.plan;

import dev.steppe.core.cluster.Grant;
import dev.steppe.jobspec.text.Plurals;

/** Capacity that instances reserve. */
public record Footprint(long instances, long cpuMhz, long memoryMb, long diskMb) {

  public static final Footprint NONE = new Footprint(0, 0, 0, 0);

  static Footprint of(Grant grant) {
    return new Footprint(1, grant.cpuMhz(), grant.memoryMb(), grant.diskMb());
  }

  Footprint plus(Footprint other) {
    return new Footprint(
        instances + other.instances,
        cpuMhz + other.cpuMhz,
        memoryMb + other.memoryMb,
        diskMb + other.diskMb);
  }

  Footprint minus(Footprint other) {
    return plus(new Footprint(-other.instances, -other.cpuMhz, -other.memoryMb, -other.diskMb));
  }

  Footprint max(Footprint other) {
    return new Footprint(
        Math.max(instances, other.instances),
        Math.max(cpuMhz, other.cpuMhz),
        Math.max(memoryMb, other.memoryMb),
        Math.max(diskMb, other.diskMb));
  }

  /** Such as {@code 1 instance, 100 MHz, 300 MB of memory, 300 MB of disk}, or {@code none}. */
  public String describe() {
    return equals(NONE)
        ? "none"
        : "%s, %d MHz, %d MB of memory, %d MB of disk"
            .formatted(Plurals.count(instances, "instance"), cpuMhz, memoryMb, diskMb);
  }
}

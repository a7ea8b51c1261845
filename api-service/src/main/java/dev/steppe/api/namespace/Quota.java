package dev.steppe.api.namespace;

import dev.steppe.core.schedule.Charge;

/**
 * Limits that the jobs of some namespaces share. As in Nomad, 0 is no limit, and less allows
 * nothing.
 */
public record Quota(String name, String description, int cpuMhz, int memoryMb) {
  public Charge limit() {
    return new Charge(limit(cpuMhz), limit(memoryMb));
  }

  private static long limit(int written) {
    return written == 0 ? Long.MAX_VALUE : Math.max(0, written);
  }
}

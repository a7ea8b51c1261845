package dev.steppe.core.placement;

import dev.steppe.core.cluster.Grant;

/**
 * The sums of the claims on one node. A claim that is not stopping is "wanted". What is "held" sums
 * every claim, and so counts an inherited share twice.
 */
record NodeUsage(Amounts all, Amounts stopping) {
  static final NodeUsage NONE = new NodeUsage(Amounts.NONE, Amounts.NONE);

  record Amounts(int claims, long cpuMhz, long memoryMb, long diskMb, int cores, int ports) {
    private static final Amounts NONE = new Amounts(0, 0, 0, 0, 0, 0);

    private Amounts plus(Grant grant, int sign) {

      return new Amounts(
          claims + sign,
          cpuMhz + sign * grant.cpuMhz(),
          memoryMb + sign * grant.memoryMb(),
          diskMb + sign * grant.diskMb(),
          cores + sign * grant.reservedCores(),
          ports + sign * grant.ports().size());
    }

    private long of(Resource resource) {
      return switch (resource) {
        case CPU -> cpuMhz;
        case MEMORY -> memoryMb;
        case DISK -> diskMb;
      };
    }
  }

  /** With the claim if the sign is 1, and without it if -1. */
  NodeUsage plus(Claim claim, int sign) {

    return new NodeUsage(
        all.plus(claim.grant(), sign),
        claim.stopping() ? stopping.plus(claim.grant(), sign) : stopping);
  }

  long held(Resource resource) {
    return all.of(resource);
  }

  int heldPorts() {
    return all.ports();
  }

  long wanted(Resource resource) {
    return all.of(resource) - stopping.of(resource);
  }

  int wantedCores() {
    return all.cores() - stopping.cores();
  }

  boolean anyStopping() {
    return stopping.claims() > 0;
  }
}

package dev.steppe.core.placement;

import dev.steppe.core.cluster.Grant;

/**
 * The sums of the claims on one node. A claim that is not stopping is "wanted". What is "held" sums
 * every claim, and so counts an inherited share twice.
 *
 * @param portBits has the bit of each held port's remainder by 64, and may have others
 */
record NodeUsage(Amounts all, Amounts stopping, long portBits) {
  static final NodeUsage NONE = new NodeUsage(Amounts.NONE, Amounts.NONE, 0);

  record Amounts(int claims, long cpuMhz, long memoryMb, long diskMb, int cores, int ports) {
    private static final Amounts NONE = new Amounts(0, 0, 0, 0, 0, 0);

    private Amounts plus(Grant grant, int sign) {
      int reserved = 0;
      for (Grant.TaskShare share : grant.tasks().values()) {
        reserved += share.cores().size();
      }
      return new Amounts(
          claims + sign,
          cpuMhz + sign * grant.cpuMhz(),
          memoryMb + sign * grant.memoryMb(),
          diskMb + sign * grant.diskMb(),
          cores + sign * reserved,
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
    long bits = portBits;
    for (Grant.BoundPort port : claim.grant().ports()) {
      bits |= bitOf(port.value());
    }
    return new NodeUsage(
        all.plus(claim.grant(), sign),
        claim.stopping() ? stopping.plus(claim.grant(), sign) : stopping,
        bits);
  }

  long held(Resource resource) {
    return all.of(resource);
  }

  int heldPorts() {
    return all.ports();
  }

  /** If not, the port is surely idle, and the claims need not be read. */
  boolean mayHoldPort(int port) {
    return (portBits & bitOf(port)) != 0;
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

  private static long bitOf(int port) {
    return 1L << (port % Long.SIZE);
  }
}

package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The claims on one node, with running totals. */
final class NodeClaims {
  private final ClaimTable claims;
  private NodeUsage usage = NodeUsage.NONE;

  /** Made on first use, because on most nodes nothing is stopping. */
  private @Nullable ClaimTable stopping;

  NodeClaims() {
    claims = new ClaimTable();
  }

  NodeClaims(NodeClaims other) {
    claims = other.claims.copy();
    usage = other.usage;
    stopping = other.stopping == null || other.stopping.isEmpty() ? null : other.stopping.copy();
  }

  /** Adds a claim, or replaces the one that its allocation had. */
  void put(Claim claim) {
    Claim before = claims.put(claim);
    if (before != null) {
      count(before, -1);
    }
    count(claim, 1);
  }

  boolean reflects(Allocation allocation) {
    return Objects.equals(
        claims.get(allocation.id()), allocation.holdsResources() ? Claim.of(allocation) : null);
  }

  void apply(Allocation allocation) {
    if (allocation.holdsResources()) {
      put(Claim.of(allocation));
      return;
    }
    Claim before = claims.remove(allocation.id());
    if (before != null) {
      count(before, -1);
    }
  }

  private void count(Claim claim, int sign) {
    usage = usage.plus(claim, sign);
    if (!claim.stopping()) {
      return;
    }

    if (stopping == null) {
      stopping = new ClaimTable();
    }
    if (sign > 0) {
      stopping.put(claim);
    } else {
      stopping.remove(claim.allocation());
    }
  }

  @Nullable Claim claim(UUID allocation) {
    return claims.get(allocation);
  }

  List<Claim> claims() {
    return claims.all();
  }

  List<Claim> claimsOf(JobKey job) {
    return claims.of(job);
  }

  /** At most one wanted claim, and any that are stopping. */
  List<Claim> onPort(int port) {
    return claims.onPort(port);
  }

  /** At most one wanted claim, and any that are stopping. */
  List<Claim> onCore(int core) {
    return claims.onCore(core);
  }

  /** In the order in which they were told to stop. */
  List<Claim> stopping() {
    return stopping == null ? List.of() : stopping.all();
  }

  NodeUsage usage() {
    return usage;
  }
}

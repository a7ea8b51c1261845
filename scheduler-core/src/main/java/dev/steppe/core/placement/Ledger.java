package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The claims on one node, with running totals. A claim that is not stopping is "wanted". */
final class Ledger {

  private record GroupKey(JobKey job, String group) {}

  private final CopyableMap<UUID, Claim> claims;
  private final CopyableMap<UUID, Claim> stopping;
  private Resource.Amounts wanted;
  private Resource.Amounts held;
  private final CopyableMap<GroupKey, Integer> wantedByGroup;
  private final CopyableMap<JobKey, Integer> wantedByJob;
  private final Holders ports;
  private final Holders cores;

  Ledger() {
    claims = new CopyableMap<>();
    stopping = new CopyableMap<>();
    wanted = Resource.Amounts.NONE;
    held = Resource.Amounts.NONE;
    wantedByGroup = new CopyableMap<>();
    wantedByJob = new CopyableMap<>();
    ports = new Holders();
    cores = new Holders();
  }

  /** The other must not be changed afterwards. */
  Ledger(Ledger other) {
    claims = other.claims.copy();
    stopping = other.stopping.copy();
    wanted = other.wanted;
    held = other.held;
    wantedByGroup = other.wantedByGroup.copy();
    wantedByJob = other.wantedByJob.copy();
    ports = new Holders(other.ports);
    cores = new Holders(other.cores);
  }

  /** Adds a claim, or replaces the one that its allocation had. */
  void put(Claim claim) {
    Claim before = claims.put(claim.allocation(), claim);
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
    } else {
      remove(allocation.id());
    }
  }

  void remove(UUID allocation) {
    Claim before = claims.remove(allocation);
    if (before != null) {
      count(before, -1);
    }
  }

  private void count(Claim claim, int sign) {
    held = held.plus(claim.grant(), sign);
    ports.count(claim.ports(), claim, sign);
    cores.count(claim.cores(), claim, sign);
    if (!claim.stopping()) {
      wanted = wanted.plus(claim.grant(), sign);
      wantedByGroup.merge(new GroupKey(claim.job(), claim.group()), sign, Ledger::sumOrNothing);
      wantedByJob.merge(claim.job(), sign, Ledger::sumOrNothing);
    } else if (sign > 0) {
      stopping.put(claim.allocation(), claim);
    } else {
      stopping.remove(claim.allocation());
    }
  }

  /** A node outlives its jobs, and must not keep a count for each that it ever ran. */
  private static @Nullable Integer sumOrNothing(int count, int change) {
    return count + change == 0 ? null : count + change;
  }

  @Nullable Claim claim(UUID allocation) {
    return claims.get(allocation);
  }

  Collection<Claim> claims() {
    return Collections.unmodifiableCollection(claims.values());
  }

  boolean hasStopping() {
    return !stopping.isEmpty();
  }

  Collection<Claim> stopping() {
    return Collections.unmodifiableCollection(stopping.values());
  }

  long wanted(Resource resource) {
    return resource.of(wanted);
  }

  /** The sum of every claim, which counts an inherited share twice. */
  long held(Resource resource) {
    return resource.of(held);
  }

  /** How many wanted instances a group has here; without a group, the whole job. */
  int instances(JobKey job, @Nullable String group) {
    return group == null
        ? wantedByJob.getOrDefault(job, 0)
        : wantedByGroup.getOrDefault(new GroupKey(job, group), 0);
  }

  Holders ports() {
    return ports;
  }

  Holders cores() {
    return cores;
  }

  /** Who holds each port, or each core: at most one wanted claim, after any that are stopping. */
  static final class Holders {
    private final CopyableMap<Integer, List<Claim>> byNumber;
    private int wanted;

    private Holders() {
      byNumber = new CopyableMap<>();
    }

    private Holders(Holders other) {
      byNumber = other.byNumber.copy();
      wanted = other.wanted;
    }

    private void count(List<Integer> numbers, Claim claim, int sign) {
      for (int number : numbers) {
        // A copied ledger shares these lists, so they are replaced and never changed.
        List<Claim> holders = new ArrayList<>(of(number));
        if (sign > 0) {
          holders.add(claim);
        } else {
          holders.remove(claim);
        }
        byNumber.compute(number, (_, _) -> holders.isEmpty() ? null : List.copyOf(holders));
        wanted += claim.stopping() ? 0 : sign;
      }
    }

    List<Claim> of(int number) {
      return byNumber.getOrDefault(number, List.of());
    }

    @Nullable Claim wantedHolder(int number) {
      for (Claim holder : of(number)) {
        if (!holder.stopping()) {
          return holder;
        }
      }
      return null;
    }

    int wanted() {
      return wanted;
    }

    Collection<Integer> numbers() {
      return Collections.unmodifiableSet(byNumber.keySet());
    }
  }
}

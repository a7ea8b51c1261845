package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The claims on one node, with running totals. A claim that is not stopping is "wanted". */
final class Ledger {

  private record GroupKey(JobKey job, String group) {}

  private final Map<UUID, Claim> claims;
  private final Map<UUID, Claim> stopping;
  private final Map<Resource, Long> wanted;
  private final Map<Resource, Long> held;
  private final Map<GroupKey, Integer> wantedByGroup;
  private final Map<JobKey, Integer> wantedByJob;
  private final Holders ports;
  private final Holders cores;

  Ledger() {
    claims = new LinkedHashMap<>();
    stopping = new LinkedHashMap<>();
    wanted = new EnumMap<>(Resource.class);
    held = new EnumMap<>(Resource.class);
    wantedByGroup = new HashMap<>();
    wantedByJob = new HashMap<>();
    ports = new Holders();
    cores = new Holders();
  }

  Ledger(Ledger other) {
    claims = new LinkedHashMap<>(other.claims);
    stopping = new LinkedHashMap<>(other.stopping);
    wanted = new EnumMap<>(other.wanted);
    held = new EnumMap<>(other.held);
    wantedByGroup = new HashMap<>(other.wantedByGroup);
    wantedByJob = new HashMap<>(other.wantedByJob);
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
    for (Resource resource : Resource.values()) {
      long amount = sign * resource.of(claim.grant());
      held.merge(resource, amount, Long::sum);
      wanted.merge(resource, claim.stopping() ? 0 : amount, Long::sum);
    }
    ports.count(claim.ports(), claim, sign);
    cores.count(claim.cores(), claim, sign);
    if (!claim.stopping()) {
      wantedByGroup.merge(new GroupKey(claim.job(), claim.group()), sign, Integer::sum);
      wantedByJob.merge(claim.job(), sign, Integer::sum);
    } else if (sign > 0) {
      stopping.put(claim.allocation(), claim);
    } else {
      stopping.remove(claim.allocation());
    }
  }

  @Nullable Claim claim(UUID allocation) {
    return claims.get(allocation);
  }

  Collection<Claim> claims() {
    return Collections.unmodifiableCollection(claims.values());
  }

  Collection<Claim> stopping() {
    return Collections.unmodifiableCollection(stopping.values());
  }

  long wanted(Resource resource) {
    return wanted.getOrDefault(resource, 0L);
  }

  /** The sum of every claim, which counts an inherited share twice. */
  long held(Resource resource) {
    return held.getOrDefault(resource, 0L);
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
    private final Map<Integer, List<Claim>> byNumber;
    private int wanted;

    private Holders() {
      byNumber = new HashMap<>();
    }

    private Holders(Holders other) {
      byNumber = new HashMap<>(other.byNumber);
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
        byNumber.compute(number, (_, _) -> holders.isEmpty() ? null : holders);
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

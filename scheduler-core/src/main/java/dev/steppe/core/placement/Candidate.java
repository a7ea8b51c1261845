package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile.Capacity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One node during one decision. Its claims are the snapshot's until the first change. */
final class Candidate {
  private final NodeSnapshot host;
  private final int position;
  private final JobKey job;
  private final boolean kept;
  private final Map<String, Integer> instancesByGroup = new HashMap<>();
  private final Map<String, Integer> outgoingByGroup = new HashMap<>();
  private NodeClaims claims;
  private final Map<Resource, StoppingCapacity> stoppingCapacity = new EnumMap<>(Resource.class);

  Candidate(NodeSnapshot host, int position, JobKey job, boolean hostsJob, boolean kept) {
    this.kept = kept;
    this.host = host;
    this.position = position;
    this.job = job;
    this.claims = host.nodeClaims();
    if (hostsJob) {
      claims.all().forEach(claim -> count(claim, 1));
    }
  }

  Node node() {
    return host.node();
  }

  Capacity capacity() {
    return node().profile().capacity();
  }

  int position() {
    return position;
  }

  boolean isReady() {
    return node().status() == Node.Status.READY;
  }

  /** Whether its room is kept for another job. */
  boolean isKept() {
    return kept;
  }

  boolean isChanged() {
    return claims != host.nodeClaims();
  }

  NodeUsage usage() {
    return claims.usage();
  }

  NodeClaims claims() {
    return claims;
  }

  /** Adds or changes a claim without promising anything, so that it can be put back. */
  void put(Claim claim) {
    if (!isChanged()) {
      claims = claims.copy();
    }
    count(claims.claim(claim.allocation()), -1);
    claims.put(claim);
    count(claim, 1);
  }

  /** How many wanted instances of a group are here; without a group, of the whole job. */
  int instances(@Nullable String group) {
    return group != null
        ? instancesByGroup.getOrDefault(group, 0)
        : instancesByGroup.values().stream().mapToInt(Integer::intValue).sum();
  }

  int staying(String group) {
    return instances(group) - outgoingByGroup.getOrDefault(group, 0);
  }

  private void count(@Nullable Claim claim, int sign) {
    if (claim != null && !claim.stopping() && claim.job().equals(job)) {
      instancesByGroup.merge(claim.group(), sign, Integer::sum);
      if (claim.outgoing()) {
        outgoingByGroup.merge(claim.group(), sign, Integer::sum);
      }
    }
  }

  /** Makes final the change of a claim that was already put. */
  void confirm(Claim claim) {

    for (StoppingCapacity stopping : stoppingCapacity.values()) {
      if (claim.stopping()) {
        stopping.stopped(claim);
      } else {
        stopping.added(claim);
      }
    }
  }

  /** The stopping allocations that must exit before a claim not yet added may start. */
  List<UUID> mustExitBefore(Claim claim) {
    if (!usage().anyStopping()) {
      return List.of();
    }
    Set<UUID> awaited = new TreeSet<>();
    claim.ports().forEach(n -> claims.onPort(n).forEach(c -> awaited.add(c.allocation())));
    claim.cores().forEach(n -> claims.onCore(n).forEach(c -> awaited.add(c.allocation())));
    if (!claim.grant().volumes().isEmpty()) {
      claims.stopping().stream()
          .filter(other -> claim.grant().excludes(other.grant(), true))
          .forEach(other -> awaited.add(other.allocation()));
    }
    claim
        .grant()
        .devices()
        .forEach(id -> claims.onDevice(id).forEach(c -> awaited.add(c.allocation())));
    for (Resource resource : Resource.values()) {
      long needed = resource.of(claim.grant());
      if (usage().held(resource) + needed > resource.of(capacity())) {
        stoppingCapacity
            .computeIfAbsent(resource, _ -> new StoppingCapacity(claims, resource))
            .cover(needed, usage().held(resource), resource.of(capacity()), awaited);
      }
    }
    addWhatTheyAwait(awaited);
    return List.copyOf(awaited);
  }

  /** One that is stopped before it ever started exits at once, while its share is still in use. */
  private void addWhatTheyAwait(Set<UUID> awaited) {
    Deque<UUID> unvisited = new ArrayDeque<>(awaited);
    for (UUID id = unvisited.poll(); id != null; id = unvisited.poll()) {
      Claim claim = claims.claim(id);
      for (UUID earlier : claim == null ? List.<UUID>of() : claim.startAfter()) {
        if (claims.claim(earlier) != null && awaited.add(earlier)) {
          unvisited.add(earlier);
        }
      }
    }
  }
}

package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.jobspec.feature.JobFeatures;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Places the instances of one job during one decision, keeping running totals. The same requests on
 * the same fleet give the same nodes. Pass the same {@link Job} object for the same version: the
 * work done for it is kept by identity.
 */
public final class Placer {

  private final PlacementState state;
  private final IdentityHashMap<Job, Map<String, NodeSelector>> selectors = new IdentityHashMap<>();
  private final IdentityHashMap<Job, Set<String>> features = new IdentityHashMap<>();
  private final SortedMap<String, PlacementFailure> failures = new TreeMap<>();
  private final Map<String, PlacementFailure.Builder> failuresOnGivenNodes = new HashMap<>();

  public Placer(JobKey job, Fleet fleet) {
    this(job, fleet, Set.of());
  }

  /** The {@code kept} nodes have no room, because another job is preempting there. */
  public Placer(JobKey job, Fleet fleet, Set<UUID> kept) {
    this.state = new PlacementState(job, fleet, kept);
  }

  /** Finds a node and reserves the instance's share of it. A failure changes nothing. */
  public Placement place(PlacementRequest request) {
    NodeSelector selector = selector(request.job(), request.group());
    Optional<NodeClaim> predecessor = wantedClaimOf(request.predecessor());
    predecessor.ifPresent(held ->
        state.put(
            held.candidate(),
            request.overlaps() ? held.claim().leaving() : held.claim().stopped()));
    Optional<Candidate> found = selector.find(request);
    if (found.isEmpty()) {
      PlacementFailure failure = fail(selector, request);
      predecessor.ifPresent(held -> state.put(held.candidate(), held.claim()));
      return failure;
    }
    predecessor
        .filter(_ -> !request.overlaps())
        .ifPresent(held -> held.candidate().confirm(held.claim().stopped()));
    return reserve(found.get(), selector.grant(found.get(), request), request);
  }

  /** Notes that an allocation is told to stop. Others may inherit its share, once it has exited. */
  public void release(Allocation allocation) {
    wantedClaimOf(allocation)
        .ifPresent(held -> {
          state.put(held.candidate(), held.claim().stopped());
          held.candidate().confirm(held.claim().stopped());
        });
  }

  /** The claims on a node that are not stopping. */
  public List<Claim> wantedOn(UUID node) {
    return state.candidate(node).stream()
        .flatMap(candidate -> candidate.claims().all().stream())
        .filter(claim -> !claim.stopping())
        .toList();
  }

  /**
   * Those of a node's wanted claims that must stop for the instance to fit there, sparing the
   * earlier ones first. Empty if it would not fit even without them all. It changes nothing.
   */
  public Optional<List<Claim>> inTheWay(
      PlacementRequest request, UUID node, List<Claim> evictable) {
    NodeSelector selector = selector(request.job(), request.group());
    Candidate candidate = state.candidate(node).orElseThrow();
    Optional<NodeClaim> predecessor = wantedClaimOf(request.predecessor());
    predecessor.ifPresent(held -> state.put(held.candidate(), held.claim().stopped()));
    // Nobody is evicted for a volume, which its replacement would claim again.
    boolean fits = selector.hasVolumesOn(candidate, request.slot());
    evictable.forEach(claim -> state.put(candidate, claim.stopped()));
    fits &= selector.hasRoomOn(candidate);
    List<Claim> inTheWay = new ArrayList<>();
    for (Claim claim : evictable) {
      state.put(candidate, claim);
      if (fits && !selector.hasRoomOn(candidate)) {
        state.put(candidate, claim.stopped());
        inTheWay.add(claim);
      }
    }
    inTheWay.forEach(claim -> state.put(candidate, claim));
    predecessor.ifPresent(held -> state.put(held.candidate(), held.claim()));
    return fits ? Optional.of(inTheWay) : Optional.empty();
  }

  /** Places the instance as if those that are {@link #inTheWay} had been told to stop. */
  public Placement placeInsteadOf(List<Claim> victims, PlacementRequest request, UUID node) {
    Candidate candidate = state.candidate(node).orElseThrow();
    for (Claim victim : victims) {
      state.put(candidate, victim.stopped());
      candidate.confirm(victim.stopped());
    }
    return place(request.on(node));
  }

  /**
   * Why an allocation cannot stay on its node under another version of its group; empty if it can.
   * A node that is down, draining or ineligible is no obstacle here.
   */
  public List<Obstacle> againstStaying(Job job, TaskGroup group, Allocation allocation) {
    return state
        .candidate(allocation.node())
        .map(candidate -> selector(job, group).againstStaying(candidate, allocation.id()))
        .orElse(List.of());
  }

  /** A node that would serve the group's spread and affinities better than the allocation's own. */
  public Optional<Improvement> improve(Job job, TaskGroup group, Allocation allocation) {
    return wantedClaimOf(allocation)
        .flatMap(held -> {
          state.put(held.candidate(), held.claim().stopped());
          Optional<Improvement> found = selector(job, group).betterThan(held.candidate());
          state.put(held.candidate(), held.claim());
          return found;
        });
  }

  /** Whether the node could take one more instance if others there needed less. */
  public boolean lacksOnlyResources(Job job, TaskGroup group, UUID node) {
    return state.candidate(node).filter(selector(job, group)::lacksOnlyResources).isPresent();
  }

  /** How well a node meets the group's affinities; more is better. */
  public long score(Job job, TaskGroup group, UUID node) {
    return state.candidate(node).map(selector(job, group)::affinity).orElse(Long.MIN_VALUE);
  }

  /** The nodes that take work and meet the group's constraints, whether or not they have room. */
  public List<Node> feasibleNodes(Job job, TaskGroup group) {
    return selector(job, group).feasible().stream().map(Candidate::node).toList();
  }

  /** What rules out each node, as for a system job that has no feasible one. */
  public PlacementFailure explain(Job job, TaskGroup group) {
    return selector(job, group).explain(0);
  }

  /** One failure for each group that had any. Those on given nodes are summed up into one. */
  public List<PlacementFailure> failures() {
    SortedMap<String, PlacementFailure> all = new TreeMap<>(failures);
    failuresOnGivenNodes.forEach((group, failure) -> all.putIfAbsent(group, failure.build(group)));
    return List.copyOf(all.values());
  }

  private Placement reserve(Candidate candidate, Grant grant, PlacementRequest request) {
    String group = request.group().name();
    List<UUID> startAfter =
        candidate.mustExitBefore(
            new Claim(request.allocation(), state.job(), group, grant, false, List.of()));
    var claim = new Claim(request.allocation(), state.job(), group, grant, false, startAfter);
    state.put(candidate, claim);
    candidate.confirm(claim);
    return new Placement.Placed(candidate.node().id(), grant, startAfter);
  }

  private PlacementFailure fail(NodeSelector selector, PlacementRequest request) {
    String group = request.group().name();
    if (request.only() == null) {
      failures.putIfAbsent(group, selector.explain(request.slot()));
      return selector.explain(request.slot());
    }
    var alone = new PlacementFailure.Builder();
    var together = failuresOnGivenNodes.computeIfAbsent(group, _ -> new PlacementFailure.Builder());
    state
        .candidate(request.only())
        .ifPresent(candidate -> {
          selector.explain(candidate, request.slot(), alone);
          selector.explain(candidate, request.slot(), together);
        });
    return alone.build(group);
  }

  private NodeSelector selector(Job job, TaskGroup group) {
    return selectors
        .computeIfAbsent(job, _ -> new HashMap<>())
        .computeIfAbsent(
            group.name(),
            _ ->
                new NodeSelector(
                    state, job, group, features.computeIfAbsent(job, JobFeatures::neededBy)));
  }

  private record NodeClaim(Candidate candidate, Claim claim) {}

  private Optional<NodeClaim> wantedClaimOf(@Nullable Allocation allocation) {
    Candidate candidate =
        allocation == null ? null : state.candidate(allocation.node()).orElse(null);
    Claim claim =
        allocation == null || candidate == null ? null : candidate.claims().claim(allocation.id());
    return candidate == null || claim == null || claim.stopping()
        ? Optional.empty()
        : Optional.of(new NodeClaim(candidate, claim));
  }
}

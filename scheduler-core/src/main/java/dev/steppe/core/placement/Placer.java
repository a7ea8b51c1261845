package dev.steppe.core.placement;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  private final PlacementTotals books;
  private final IdentityHashMap<Job, Map<String, Search>> searches = new IdentityHashMap<>();
  private final SortedMap<String, PlacementFailure> failures = new TreeMap<>();
  private final Map<String, PlacementFailure.Builder> failuresOnGivenNodes = new HashMap<>();

  public Placer(JobKey job, Fleet fleet) {
    this.books = new PlacementTotals(job, fleet);
  }

  /** Finds a node and reserves the instance's share of it. A failure changes nothing. */
  public Placement place(PlacementRequest request) {
    Search search = search(request.job(), request.group());
    Optional<Held> predecessor = wantedClaimOf(request.predecessor());
    predecessor.ifPresent(held -> books.put(held.site(), held.claim().stopped()));
    Optional<Candidate> found = search.find(request);
    if (found.isEmpty()) {
      PlacementFailure failure = fail(search, request);
      predecessor.ifPresent(held -> books.put(held.site(), held.claim()));
      return failure;
    }
    predecessor.ifPresent(held -> held.site().confirm(held.claim().stopped()));
    return reserve(found.get(), search.needs().grant(found.get(), request.allocation()), request);
  }

  /** Notes that an allocation is told to stop. Others may inherit its share, once it has exited. */
  public void release(Allocation allocation) {
    wantedClaimOf(allocation)
        .ifPresent(held -> {
          books.put(held.site(), held.claim().stopped());
          held.site().confirm(held.claim().stopped());
        });
  }

  /**
   * Why an allocation cannot stay on its node under another version of its group; empty if it can.
   * A node that is down, draining or ineligible is no obstacle here.
   */
  public List<Obstacle> againstStaying(Job job, TaskGroup group, Allocation allocation) {
    return books
        .site(allocation.node())
        .map(site -> search(job, group).againstStaying(site, allocation.id()))
        .orElse(List.of());
  }

  /** How well a node meets the group's affinities; more is better. */
  public long score(Job job, TaskGroup group, UUID node) {
    return books.site(node).map(search(job, group)::affinity).orElse(Long.MIN_VALUE);
  }

  /** The nodes that take work and meet the group's constraints, whether or not they have room. */
  public List<Node> feasibleNodes(Job job, TaskGroup group) {
    return search(job, group).candidates().stream().map(Candidate::node).toList();
  }

  /** What rules out each node, as for a system job that has no feasible one. */
  public PlacementFailure explain(Job job, TaskGroup group) {
    return search(job, group).explain();
  }

  /** One failure for each group that had any. Those on given nodes are summed up into one. */
  public List<PlacementFailure> failures() {
    SortedMap<String, PlacementFailure> all = new TreeMap<>(failures);
    failuresOnGivenNodes.forEach((group, failure) -> all.putIfAbsent(group, failure.build(group)));
    return List.copyOf(all.values());
  }

  private Placement reserve(Candidate site, Grant grant, PlacementRequest request) {
    String group = request.group().name();
    List<UUID> startAfter =
        site.mustExitBefore(
            new Claim(request.allocation(), books.job(), group, grant, false, List.of()));
    var claim = new Claim(request.allocation(), books.job(), group, grant, false, startAfter);
    books.put(site, claim);
    site.confirm(claim);
    return new Placement.Placed(site.node().id(), grant, startAfter);
  }

  private PlacementFailure fail(Search search, PlacementRequest request) {
    String group = request.group().name();
    if (request.only() == null) {
      failures.putIfAbsent(group, search.explain());
      return search.explain();
    }
    var alone = new PlacementFailure.Builder();
    var together = failuresOnGivenNodes.computeIfAbsent(group, _ -> new PlacementFailure.Builder());
    books
        .site(request.only())
        .ifPresent(site -> {
          search.explain(site, alone);
          search.explain(site, together);
        });
    return alone.build(group);
  }

  private Search search(Job job, TaskGroup group) {
    return searches
        .computeIfAbsent(job, _ -> new HashMap<>())
        .computeIfAbsent(group.name(), _ -> new Search(books, job, group));
  }

  private record Held(Candidate site, Claim claim) {}

  private Optional<Held> wantedClaimOf(@Nullable Allocation allocation) {
    Candidate site = allocation == null ? null : books.site(allocation.node()).orElse(null);
    Claim claim = allocation == null || site == null ? null : site.ledger().claim(allocation.id());
    return site == null || claim == null || claim.stopping()
        ? Optional.empty()
        : Optional.of(new Held(site, claim));
  }
}

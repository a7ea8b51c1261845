package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.NodeProfile.Capacity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The running totals of one decision. Every change to a claim goes through here. */
final class PlacementTotals {

  private record CensusKey(String property, @Nullable String group) {}

  private final JobKey job;
  private final Fleet fleet;
  private final List<Candidate> sites = new ArrayList<>();
  private final Map<CensusKey, PropertyCounts> censuses = new HashMap<>();
  private final List<Ranking> rankings = new ArrayList<>();
  private @Nullable Headcount headcount;

  PlacementTotals(JobKey job, Fleet fleet) {
    this.job = job;
    this.fleet = fleet;
  }

  JobKey job() {
    return job;
  }

  /** Made on first use, because most decisions place nothing. */
  List<Candidate> sites() {
    if (sites.isEmpty()) {
      // A large fleet has few kinds of machine, and one object for each stays in the cache.
      Map<Capacity, Capacity> kinds = new HashMap<>();
      for (NodeSnapshot host : fleet.hosts()) {
        Capacity capacity = kinds.computeIfAbsent(host.node().profile().capacity(), kind -> kind);
        sites.add(new Candidate(host, sites.size(), capacity));
      }
    }
    return sites;
  }

  Optional<Candidate> site(UUID node) {
    int position = fleet.position(node);
    return position < 0 ? Optional.empty() : Optional.of(sites().get(position));
  }

  Headcount headcount() {
    if (headcount == null) {
      headcount = new Headcount(job, sites());
    }
    return headcount;
  }

  /** Without a group, the census of the whole job. */
  PropertyCounts census(String property, @Nullable String group) {
    return censuses.computeIfAbsent(
        new CensusKey(property, group),
        _ -> new PropertyCounts(property, job, group, sites(), headcount()));
  }

  void watch(Ranking ranking) {
    rankings.add(ranking);
  }

  /** Enters the claim of a new allocation. */
  void add(Candidate site, Claim claim) {
    site.add(claim);
    count(site, claim, 1);
    rankings.forEach(ranking -> ranking.refresh(site));
  }

  /** Enters a claim in place of the one that its allocation has. */
  void replace(Candidate site, Claim claim) {
    count(site, site.ledger().claim(claim.allocation()), -1);
    site.replace(claim);
    count(site, claim, 1);
    rankings.forEach(ranking -> ranking.refresh(site));
  }

  private void count(Candidate site, @Nullable Claim claim, int sign) {
    if (claim == null) {
      return;
    }
    if (headcount != null) {
      headcount.count(site, claim, sign);
    }
    for (PropertyCounts census : censuses.values()) {
      if (census.covers(site, claim)) {
        census.add(site, sign);
      }
    }
  }
}

package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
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

      for (NodeSnapshot host : fleet.hosts()) {

        sites.add(new Candidate(host, sites.size(), job));
      }
    }
    return sites;
  }

  Optional<Candidate> site(UUID node) {
    int position = fleet.position(node);
    return position < 0 ? Optional.empty() : Optional.of(sites().get(position));
  }

  /** Without a group, the census of the whole job. */
  PropertyCounts census(String property, @Nullable String group) {
    return censuses.computeIfAbsent(
        new CensusKey(property, group), _ -> new PropertyCounts(property, job, group, sites()));
  }

  void watch(Ranking ranking) {
    rankings.add(ranking);
  }

  /** Enters a claim, in place of the one that its allocation has, if any. */
  void put(Candidate site, Claim claim) {
    censuses.values().forEach(census -> census.add(site, -1));
    site.put(claim);
    censuses.values().forEach(census -> census.add(site, 1));
    rankings.forEach(ranking -> ranking.refresh(site));
  }
}

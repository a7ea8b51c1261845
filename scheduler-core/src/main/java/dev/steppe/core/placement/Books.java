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
final class Books {

  private record CensusKey(String property, @Nullable String group) {}

  private final JobKey job;
  private final Fleet fleet;
  private final List<Site> sites = new ArrayList<>();
  private final Map<CensusKey, Census> censuses = new HashMap<>();
  private final List<Ranking> rankings = new ArrayList<>();

  Books(JobKey job, Fleet fleet) {
    this.job = job;
    this.fleet = fleet;
  }

  JobKey job() {
    return job;
  }

  /** Made on first use, because most decisions place nothing. */
  List<Site> sites() {
    if (sites.isEmpty()) {
      fleet.hosts().forEach(host -> sites.add(new Site(host, sites.size())));
    }
    return sites;
  }

  Optional<Site> site(UUID node) {
    int position = fleet.position(node);
    return position < 0 ? Optional.empty() : Optional.of(sites().get(position));
  }

  /** Without a group, the census of the whole job. */
  Census census(String property, @Nullable String group) {
    return censuses.computeIfAbsent(
        new CensusKey(property, group), _ -> new Census(property, job, group, sites()));
  }

  void watch(Ranking ranking) {
    rankings.add(ranking);
  }

  void put(Site site, Claim claim) {
    count(site, site.ledger().claim(claim.allocation()), -1);
    site.put(claim);
    count(site, claim, 1);
    rankings.forEach(ranking -> ranking.refresh(site));
  }

  void remove(Site site, UUID allocation) {
    count(site, site.ledger().claim(allocation), -1);
    site.remove(allocation);
    rankings.forEach(ranking -> ranking.refresh(site));
  }

  private void count(Site site, @Nullable Claim claim, int sign) {
    for (Census census : censuses.values()) {
      if (claim != null && census.covers(site.node(), claim)) {
        census.add(site, sign);
      }
    }
  }
}

package dev.steppe.core.placement;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.VolumeClaim;
import dev.steppe.core.volume.VolumeCatalog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The running totals of one decision. Every change to a claim goes through here. */
final class PlacementState {

  private record CountsKey(String property, @Nullable String group, boolean onlyStaying) {}

  private final JobKey job;
  private final Fleet fleet;
  private final Set<UUID> kept;

  /** By position. Each is made on first use, because most decisions look at few nodes. */
  private final Map<Integer, Candidate> touched = new HashMap<>();

  private List<Candidate> all = List.of();
  private final Map<CountsKey, PropertyCounts> countsByProperty = new HashMap<>();
  private final List<NodeRanking> rankings = new ArrayList<>();
  private @Nullable Map<String, Set<Candidate>> holders;

  PlacementState(JobKey job, Fleet fleet, Set<UUID> kept) {
    this.kept = kept;
    this.job = job;
    this.fleet = fleet;
  }

  JobKey job() {
    return job;
  }

  /** As it was before this decision. */
  FleetUsage usage() {
    return fleet.usage();
  }

  List<NodeSnapshot> hosts() {
    return fleet.hosts();
  }

  List<Candidate> candidates() {
    if (all.isEmpty()) {
      all = IntStream.range(0, hosts().size()).mapToObj(this::at).toList();
    }
    return all;
  }

  /** Those that this decision has looked at so far. */
  List<Candidate> touched() {
    return List.copyOf(touched.values());
  }

  /** These include all on which the job has a claim. */
  List<Candidate> inUse() {
    fleet.positionsOf(job).forEach(this::at);
    return touched();
  }

  Partition splitBy(List<PropertyRule> rules) {
    return fleet.splitBy(rules.stream().map(rule -> rule.counts().property()).toList());
  }

  Optional<Candidate> candidate(UUID node) {
    int position = fleet.position(node);
    return position < 0 ? Optional.empty() : Optional.of(at(position));
  }

  Candidate at(int position) {
    return touched.computeIfAbsent(
        position,
        _ -> {
          NodeSnapshot host = hosts().get(position);
          return new Candidate(
              host,
              position,
              job,
              fleet.positionsOf(job).contains(position),
              kept.contains(host.node().id()));
        });
  }

  /** Without a group, the counts of the whole job. */
  PropertyCounts counts(String property, @Nullable String group) {
    return counts(new CountsKey(property, group, false));
  }

  /** Without the outgoing instances, whose successors count in their place. */
  PropertyCounts countsOfStaying(String property, String group) {
    return counts(new CountsKey(property, group, true));
  }

  private PropertyCounts counts(CountsKey key) {
    return countsByProperty.computeIfAbsent(
        key, _ -> new PropertyCounts(key.property(), job, key.group(), key.onlyStaying(), inUse()));
  }

  VolumeCatalog volumes() {
    return fleet.volumes();
  }

  /** The nodes on which a CSI volume is claimed, or was during this decision. */
  Collection<Candidate> holdersOf(VolumeClaim volume) {
    if (holders == null) {
      holders = new HashMap<>();
      candidates()
          .forEach(candidate ->
              candidate.claims().all().forEach(claim -> noteVolumes(candidate, claim)));
    }
    return holders.getOrDefault(volume.id(), Set.of());
  }

  private void noteVolumes(Candidate candidate, Claim claim) {
    if (holders != null) {
      for (VolumeClaim volume : claim.grant().volumes()) {
        holders.computeIfAbsent(volume.id(), _ -> new LinkedHashSet<>()).add(candidate);
      }
    }
  }

  void watch(NodeRanking ranking) {
    rankings.add(ranking);
  }

  /** Enters a claim, in place of the one that its allocation has, if any. */
  void put(Candidate candidate, Claim claim) {
    countsByProperty.values().forEach(counts -> counts.add(candidate, -1));
    candidate.put(claim);
    noteVolumes(candidate, claim);
    countsByProperty.values().forEach(counts -> counts.add(candidate, 1));
    rankings.forEach(ranking -> ranking.refresh(candidate));
  }
}

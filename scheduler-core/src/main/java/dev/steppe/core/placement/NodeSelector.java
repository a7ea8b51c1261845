package dev.steppe.core.placement;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.NodeProfile.Capacity;
import dev.steppe.jobspec.job.Affinity;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds nodes for one version of one group, during one decision. */
final class NodeSelector {

  private record Preference(ConstraintMatcher condition, long bonus) {}

  private final PlacementState state;
  private final Job job;
  private final TaskGroup group;
  private final NodeFilter filter;
  private final ResourceRequest resources;
  private final VolumeRequest volumes;
  private final List<DistinctRule> distincts = new ArrayList<>();
  private final List<Preference> preferences;
  private final Map<DistinctRule, Set<UUID>> surplus = new HashMap<>();
  private final Map<Candidate, Boolean> feasibility = new HashMap<>();
  private @Nullable NodeRanking ranking;
  private @Nullable PlacementFailure firstFailure;

  NodeSelector(PlacementState state, Job job, TaskGroup group, Set<String> features) {
    this.state = state;
    this.job = job;
    this.group = group;
    filter = new NodeFilter(job, group, features);
    resources = new ResourceRequest(job.namespace(), group);
    volumes = new VolumeRequest(state, job, group);
    job.constraints()
        .forEach(
            c -> DistinctRule.of(c, name -> state.counts(name, null)).ifPresent(distincts::add));
    NodeFilter.constraintsOf(group)
        .forEach(c ->
            DistinctRule.of(c, name -> state.counts(name, group.name())).ifPresent(distincts::add));
    preferences =
        Stream.concat(
                Stream.of(job.affinities(), group.affinities()),
                group.tasks().stream().map(task -> task.affinities()))
            .flatMap(List::stream)
            .map(NodeSelector::preference)
            .toList();
  }

  /** The share for a new allocation, on a node that was found for it. */
  Grant grant(Candidate candidate, PlacementRequest request) {
    return resources
        .grant(candidate, request.allocation())
        .withVolumes(volumes.claims(candidate.node(), request.slot()));
  }

  List<Candidate> feasible() {
    return state.candidates().stream().filter(this::isFeasible).toList();
  }

  private boolean isFeasible(Candidate candidate) {
    return feasibility.computeIfAbsent(
        candidate,
        _ ->
            filter.againstNewcomers(candidate.node()).isEmpty() && volumes.suits(candidate.node()));
  }

  Optional<Candidate> find(PlacementRequest request) {
    Predicate<Candidate> hasRoom = candidate -> obstacles(candidate, request.slot()).isEmpty();
    if (request.only() != null) {
      return state.candidate(request.only()).filter(hasRoom);
    }
    // The ranking serves every slot, and does not follow claims on other nodes.
    List<Candidate> barred =
        volumes.isEmpty()
            ? List.of()
            : state.candidates().stream()
                .filter(each -> !volumes.obstacles(each, request.slot()).isEmpty())
                .toList();
    List<Candidate> avoided =
        Stream.concat(
                request.avoided().stream().flatMap(id -> state.candidate(id).stream()),
                barred.stream())
            .toList();
    return Optional.ofNullable(request.preferred())
        .flatMap(state::candidate)
        .filter(hasRoom)
        .or(() -> request.avoided().isEmpty() ? Optional.empty() : ranking().bestExcept(avoided))
        .or(() -> ranking().bestExcept(barred));
  }

  Optional<Improvement> betterThan(Candidate own) {
    return ranking()
        .over(own, affinity(own), own.staying(group.name()))
        .filter(Improvement::isWorthAMove);
  }

  /** Looking at every node is costly, so later failures of a decision share the first's reasons. */
  PlacementFailure explain(int slot) {
    if (firstFailure == null) {
      var failure = new PlacementFailure.Builder();
      state.candidates().forEach(candidate -> explain(candidate, slot, failure));
      firstFailure = failure.build(group.name());
    }
    return firstFailure;
  }

  void explain(Candidate candidate, int slot, PlacementFailure.Builder failure) {
    List<Obstacle> obstacles = obstacles(candidate, slot);
    if (!obstacles.isEmpty()) {
      failure.add(candidate.node(), filter.isInPool(candidate.node()), obstacles);
    }
  }

  List<Obstacle> againstStaying(Candidate candidate, UUID allocation) {
    List<Obstacle> obstacles = new ArrayList<>(filter.againstResidents(candidate.node()));
    for (DistinctRule distinct : distincts) {
      if (surplus
          .computeIfAbsent(distinct, _ -> distinct.surplus(state.inUse()))
          .contains(allocation)) {
        obstacles.add(distinct.reachedOn(candidate));
      }
    }
    return obstacles;
  }

  boolean lacksOnlyResources(Candidate candidate) {
    return volumes.suits(candidate.node())
        && obstacles(candidate).stream()
            .allMatch(each ->
                each.kind() == Obstacle.Kind.EXHAUSTED
                    && each.rule().matches("cpu|cores|memory|disk"));
  }

  boolean hasVolumesOn(Candidate candidate, int slot) {
    return volumes.obstacles(candidate, slot).isEmpty();
  }

  /** Volumes apart. */
  boolean hasRoomOn(Candidate candidate) {
    return obstacles(candidate).isEmpty();
  }

  private List<Obstacle> obstacles(Candidate candidate, int slot) {
    List<Obstacle> obstacles = obstacles(candidate);
    obstacles.addAll(volumes.obstacles(candidate, slot));
    return obstacles;
  }

  private List<Obstacle> obstacles(Candidate candidate) {

    List<Obstacle> obstacles = new ArrayList<>(filter.againstNewcomers(candidate.node()));
    for (DistinctRule distinct : distincts) {
      if (!distinct.isOpen(distinct.counts().valueOn(candidate))) {
        obstacles.add(distinct.reachedOn(candidate));
      }
    }
    obstacles.addAll(resources.shortages(candidate));
    return obstacles;
  }

  private NodeRanking ranking() {
    if (ranking == null) {

      List<PropertyRule> rules = new ArrayList<>(distincts);
      Stream.concat(job.spreads().stream(), group.spreads().stream())
          .forEach(spread -> {
            PropertyCounts counts = state.countsOfStaying(spread.attribute(), group.name());
            rules.add(new SpreadRule(spread, counts, group.count(), this::feasible));
          });
      ranking = new NodeRanking(state, rules, estimator(), this::score);
      // The estimates go by the fleet, and not by what this decision has changed.
      state.touched().stream().filter(Candidate::isChanged).forEach(ranking::refresh);
      state.watch(ranking);
    }
    return ranking;
  }

  private NodeRanking.Scorer estimator() {
    if (preferences.isEmpty() && resources.devices().isEmpty()) {
      return position -> estimate(position, 0);
    }
    long[] affinities = state.candidates().stream().mapToLong(this::affinity).toArray();
    return position -> estimate(position, affinities[position]);
  }

  private NodeRanking.@Nullable Score estimate(int position, long affinity) {
    Capacity capacity = state.usage().capacity(position);
    long cpuMhz = state.usage().wantedCpuMhz(position);
    long memoryMb = state.usage().wantedMemoryMb(position);
    return resources.mayFit(capacity, cpuMhz, memoryMb)
        ? new NodeRanking.Score(
            position, affinity, 0, resources.fullness(capacity, cpuMhz, memoryMb))
        : null;
  }

  private NodeRanking.@Nullable Score score(int position) {
    Candidate candidate = state.at(position);
    return isFeasible(candidate) && resources.shortages(candidate).isEmpty()
        ? new NodeRanking.Score(
            position,
            affinity(candidate),
            candidate.staying(group.name()),
            resources.fullness(
                candidate.capacity(),
                candidate.usage().wanted(Resource.CPU),
                candidate.usage().wanted(Resource.MEMORY)))
        : null;
  }

  long affinity(Candidate candidate) {
    long affinity = resources.devices().bonus(candidate);
    for (Preference preference : preferences) {
      affinity += preference.condition().holdsOn(candidate.node()) ? preference.bonus() : 0;
    }
    return affinity;
  }

  private static Preference preference(Affinity affinity) {
    return new Preference(
        new ConstraintMatcher(affinity.attribute(), affinity.operator(), affinity.value()),
        100L * affinity.weight());
  }
}

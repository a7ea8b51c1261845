package dev.steppe.core.placement;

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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds nodes for one version of one group, during one decision. */
final class Search {

  private record Preference(Condition condition, long bonus) {}

  private final PlacementTotals books;
  private final Job job;
  private final TaskGroup group;
  private final NodeFilter filter;
  private final Needs needs;
  private final List<Limit> limits = new ArrayList<>();
  private final List<Preference> preferences;
  private final Map<Limit, Set<UUID>> surplus = new HashMap<>();
  private @Nullable Ranking ranking;
  private @Nullable PlacementFailure firstFailure;

  Search(PlacementTotals books, Job job, TaskGroup group) {
    this.books = books;
    this.job = job;
    this.group = group;
    filter = new NodeFilter(job, group);
    needs = new Needs(job.namespace(), group);
    job.constraints()
        .forEach(c -> Limit.of(c, name -> books.census(name, null)).ifPresent(limits::add));
    NodeFilter.constraintsOf(group)
        .forEach(c -> Limit.of(c, name -> books.census(name, group.name())).ifPresent(limits::add));
    preferences =
        Stream.concat(
                Stream.of(job.affinities(), group.affinities()),
                group.tasks().stream().map(task -> task.affinities()))
            .flatMap(List::stream)
            .map(Search::preference)
            .toList();
  }

  Needs needs() {
    return needs;
  }

  List<Candidate> candidates() {
    return books.sites().stream()
        .filter(site -> filter.againstNewcomers(site.node()).isEmpty())
        .toList();
  }

  Optional<Candidate> find(PlacementRequest request) {
    if (request.only() != null) {
      return books.site(request.only()).filter(this::hasRoomOn);
    }

    List<Candidate> avoided =
        request.avoided().stream().flatMap(id -> books.site(id).stream()).toList();
    return Optional.ofNullable(request.preferred())
        .flatMap(books::site)
        .filter(this::hasRoomOn)
        .or(() -> avoided.isEmpty() ? Optional.empty() : ranking().bestExcept(avoided))
        .or(() -> ranking().best());
  }

  /** Looking at every node is costly, so later failures of a decision share the first's reasons. */
  PlacementFailure explain() {
    if (firstFailure == null) {
      var failure = new PlacementFailure.Builder();
      books.sites().forEach(site -> explain(site, failure));
      firstFailure = failure.build(group.name());
    }
    return firstFailure;
  }

  void explain(Candidate site, PlacementFailure.Builder failure) {
    List<Obstacle> obstacles = obstacles(site);
    if (!obstacles.isEmpty()) {
      failure.add(site.node(), filter.isInPool(site.node()), obstacles);
    }
  }

  List<Obstacle> againstStaying(Candidate site, UUID allocation) {
    List<Obstacle> obstacles = new ArrayList<>(filter.againstResidents(site.node()));
    for (Limit limit : limits) {
      if (surplus.computeIfAbsent(limit, _ -> limit.surplus(books.sites())).contains(allocation)) {
        obstacles.add(limit.reachedOn(site));
      }
    }
    return obstacles;
  }

  private boolean hasRoomOn(Candidate site) {
    return obstacles(site).isEmpty();
  }

  private List<Obstacle> obstacles(Candidate site) {

    List<Obstacle> obstacles = new ArrayList<>(filter.againstNewcomers(site.node()));
    for (Limit limit : limits) {
      if (!limit.isOpen(limit.census().valueOn(site))) {
        obstacles.add(limit.reachedOn(site));
      }
    }
    obstacles.addAll(needs.shortages(site));
    return obstacles;
  }

  private Ranking ranking() {
    if (ranking == null) {
      List<Candidate> candidates = candidates();
      List<Tier> tiers = new ArrayList<>(limits);
      Stream.concat(job.spreads().stream(), group.spreads().stream())
          .forEach(spread -> {
            PropertyCounts census = books.census(spread.attribute(), group.name());
            tiers.add(new Spreading(spread, census, group.count(), candidates));
          });
      ranking = new Ranking(candidates, tiers, this::score);
      books.watch(ranking);
    }
    return ranking;
  }

  private Optional<Ranking.Score> score(Candidate site) {
    if (!needs.shortages(site).isEmpty()) {
      return Optional.empty();
    }
    int instances = site.instances(group.name());
    return Optional.of(new Ranking.Score(site, affinity(site), instances, needs.fullness(site)));
  }

  long affinity(Candidate site) {
    long affinity = 0;
    for (Preference preference : preferences) {
      affinity += preference.condition().holdsOn(site.node()) ? preference.bonus() : 0;
    }
    return affinity;
  }

  private static Preference preference(Affinity affinity) {
    return new Preference(
        new Condition(affinity.attribute(), affinity.operator(), affinity.value()),
        100L * affinity.weight());
  }
}

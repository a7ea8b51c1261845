package dev.steppe.core.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the best node for a group's next instance at the top of a tournament tree.
 *
 * <p>A placement changes the standing of every node in the same rack or datacenter. So nodes that
 * share a tier's value sit under one branch that carries the value's bonus, and a placement replays
 * a few paths to the root and no more.
 */
final class Ranking {

  /** What a node is worth by itself. A node without room has no standing. */
  record Standing(Site site, int position, long affinity, int instances, double fullness) {}

  /** A tier, and the branches that stand for each of its values. */
  private record Level(Tier tier, int values, Map<Optional<String>, List<Match>> branches) {}

  private final Function<Site, Optional<Standing>> judge;
  private final List<Level> levels;
  private final Map<Site, Match> leaves;
  private final Match root;

  Ranking(List<Site> candidates, List<Tier> tiers, Function<Site, Optional<Standing>> judge) {
    this.judge = judge;
    // With the coarsest tier at the top, each value has the fewest branches.
    this.levels =
        tiers.stream()
            .map(tier -> new Level(tier, byValue(tier, candidates).size(), new HashMap<>()))
            .sorted(Comparator.comparingInt(Level::values))
            .toList();
    this.leaves = HashMap.newHashMap(candidates.size());
    this.root = candidates.isEmpty() ? new Match(null, null) : grow(candidates, 0);
  }

  Optional<Site> best() {
    return Optional.ofNullable(root.winner).map(Standing::site);
  }

  /** The best of the other nodes. */
  Optional<Site> bestExcept(List<Site> avoided) {
    avoided.forEach(site -> enter(site, Optional.empty()));
    Optional<Site> best = best();
    avoided.forEach(this::refresh);
    return best;
  }

  /** Follows a change in the claims on a node, which need not be a candidate. */
  void refresh(Site site) {
    if (leaves.containsKey(site)) {
      enter(site, judge.apply(site));
    }
    for (Level level : levels) {
      Optional<String> value = level.tier().census().valueOn(site);
      for (Match branch : level.branches().getOrDefault(value, List.of())) {
        branch.weigh(level.tier(), value);
        branch.replayToRoot();
      }
    }
  }

  private void enter(Site site, Optional<Standing> standing) {
    Match leaf = leaves.get(site);
    if (leaf != null) {
      leaf.enter(standing);
      leaf.replayToRoot();
    }
  }

  private Match grow(List<Site> sites, int depth) {
    List<Match> entrants = new ArrayList<>();
    if (depth == levels.size()) {
      for (Site site : sites) {
        var leaf = new Match(null, null);
        leaf.enter(judge.apply(site));
        leaves.put(site, leaf);
        entrants.add(leaf);
      }
      return pairUp(entrants);
    }
    Level level = levels.get(depth);
    byValue(level.tier(), sites)
        .forEach((value, sharing) -> {
          var branch = new Match(grow(sharing, depth + 1), null);
          branch.weigh(level.tier(), value);
          branch.replay();
          level.branches().computeIfAbsent(value, _ -> new ArrayList<>()).add(branch);
          entrants.add(branch);
        });
    return pairUp(entrants);
  }

  private static Match pairUp(List<Match> entrants) {
    // Each match joins the end of the queue, so the last one is the final.
    for (int next = 0; next + 1 < entrants.size(); next += 2) {
      var match = new Match(entrants.get(next), entrants.get(next + 1));
      match.replay();
      entrants.add(match);
    }
    return entrants.getLast();
  }

  private static Map<Optional<String>, List<Site>> byValue(Tier tier, List<Site> sites) {
    Map<Optional<String>, List<Site>> byValue = new LinkedHashMap<>();
    for (Site site : sites) {
      byValue.computeIfAbsent(tier.census().valueOn(site), _ -> new ArrayList<>()).add(site);
    }
    return byValue;
  }

  /** A leaf has no sides, a value's branch has one, and any other match has two. */
  private static final class Match {
    private final @Nullable Match left;
    private final @Nullable Match right;
    private @Nullable Match parent;
    private @Nullable Standing winner;
    private long preference;
    private long bonus;
    private boolean open = true;

    Match(@Nullable Match left, @Nullable Match right) {
      this.left = left;
      this.right = right;
      if (left != null) {
        left.parent = this;
      }
      if (right != null) {
        right.parent = this;
      }
    }

    void enter(Optional<Standing> standing) {
      winner = standing.orElse(null);
      preference = winner == null ? 0 : winner.affinity();
    }

    void weigh(Tier tier, Optional<String> value) {
      bonus = tier.bonus(value.orElse(null));
      open = tier.isOpen(value.orElse(null));
    }

    void replayToRoot() {
      for (Match match = this; match != null; match = match.parent) {
        match.replay();
      }
    }

    void replay() {
      if (left != null) {
        Match better = right != null && right.beats(left) ? right : left;
        winner = open ? better.winner : null;
        preference = better.preference + bonus;
      }
    }

    private boolean beats(Match other) {
      if (winner == null || other.winner == null) {
        return winner != null;
      }
      if (preference != other.preference) {
        return preference > other.preference;
      }
      if (winner.instances() != other.winner.instances()) {
        return winner.instances() < other.winner.instances();
      }
      int fuller = Double.compare(winner.fullness(), other.winner.fullness());
      return fuller != 0 ? fuller > 0 : winner.position() < other.winner.position();
    }
  }
}

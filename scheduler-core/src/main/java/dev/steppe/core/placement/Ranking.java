package dev.steppe.core.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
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
  record Standing(long affinity, int instances, double fullness) {}

  /** A tier, and for each of its values the first of the branches that stand for it. */
  private static final class Level {
    private final Tier tier;
    private final @Nullable Match[] branches;

    Level(Tier tier) {
      this.tier = tier;
      this.branches = new Match[tier.census().size()];
    }
  }

  private static final int NOBODY = -1;

  private final List<Candidate> sites;
  private final Function<Candidate, Optional<Standing>> judge;
  private final List<Level> levels;

  /** By position of the node; null if it is no candidate. */
  private final @Nullable Match[] leaves;

  private final Match root;

  Ranking(
      List<Candidate> sites,
      List<Candidate> candidates,
      List<Tier> tiers,
      Function<Candidate, Optional<Standing>> judge) {
    this.sites = sites;
    this.judge = judge;
    // With the coarsest tier at the top, each value has the fewest branches.
    this.levels =
        tiers.stream()
            .sorted(Comparator.comparingInt(tier -> tier.census().size()))
            .map(Level::new)
            .toList();
    this.leaves = new Match[sites.size()];
    this.root = candidates.isEmpty() ? new Match(null, null) : grow(candidates, 0);
  }

  Optional<Candidate> best() {
    return root.winner == NOBODY ? Optional.empty() : Optional.of(sites.get(root.winner));
  }

  /** The best of the other nodes. */
  Optional<Candidate> bestExcept(List<Candidate> avoided) {
    avoided.forEach(site -> enter(site, Optional.empty()));
    Optional<Candidate> best = best();
    avoided.forEach(this::refresh);
    return best;
  }

  /** Follows a change in the claims on a node, which need not be a candidate. */
  void refresh(Candidate site) {
    boolean isCandidate = leaves[site.position()] != null;
    for (Level level : levels) {
      int value = level.tier.census().valueOn(site);
      Match first = level.branches[value];
      // The only branch for a candidate's value is on the path from its leaf, which comes next.
      boolean isOnPath = isCandidate && first != null && first.namesake == null;
      for (Match branch = first; branch != null; branch = branch.namesake) {
        branch.weigh(level.tier, value);
        if (!isOnPath) {
          branch.replayToRoot();
        }
      }
    }
    if (isCandidate) {
      enter(site, judge.apply(site));
    }
  }

  private void enter(Candidate site, Optional<Standing> standing) {
    Match leaf = leaves[site.position()];
    if (leaf != null) {
      leaf.enter(site, standing);
      leaf.replayToRoot();
    }
  }

  private Match grow(List<Candidate> entered, int depth) {
    List<Match> entrants = new ArrayList<>();
    if (depth == levels.size()) {
      for (Candidate site : entered) {
        var leaf = new Match(null, null);
        leaf.enter(site, judge.apply(site));
        leaves[site.position()] = leaf;
        entrants.add(leaf);
      }
      return pairUp(entrants);
    }
    Level level = levels.get(depth);
    entered.stream()
        .collect(Collectors.groupingBy(level.tier.census()::valueOn))
        .forEach((value, sharing) -> {
          var branch = new Match(grow(sharing, depth + 1), null);
          branch.weigh(level.tier, value);
          branch.replay();
          branch.namesake = level.branches[value];
          level.branches[value] = branch;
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

  /**
   * A leaf has no sides, a value's branch has one, and any other match has two. Each holds a copy
   * of its winner's standing, so that a replay reads nothing but the two sides.
   */
  private static final class Match {
    private final @Nullable Match left;
    private final @Nullable Match right;
    private @Nullable Match parent;

    // Of a branch: the next one for the same value, and what the value is worth.
    private @Nullable Match namesake;
    private long bonus;
    private boolean open = true;

    // The winner's position and standing.
    private int winner = NOBODY;
    private long preference;
    private int instances;
    private double fullness;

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

    void enter(Candidate site, Optional<Standing> standing) {
      winner = NOBODY;
      if (standing.isPresent()) {
        winner = site.position();
        preference = standing.get().affinity();
        instances = standing.get().instances();
        fullness = standing.get().fullness();
      }
    }

    void weigh(Tier tier, int value) {
      bonus = tier.bonus(value);
      open = tier.isOpen(value);
    }

    void replayToRoot() {
      for (Match match = this; match != null; match = match.parent) {
        match.replay();
      }
    }

    void replay() {
      if (left != null) {
        Match better = right != null && right.beats(left) ? right : left;
        winner = open ? better.winner : NOBODY;
        preference = better.preference + bonus;
        instances = better.instances;
        fullness = better.fullness;
      }
    }

    private boolean beats(Match other) {
      if (winner == NOBODY || other.winner == NOBODY) {
        return winner != NOBODY;
      }
      if (preference != other.preference) {
        return preference > other.preference;
      }
      if (instances != other.instances) {
        return instances < other.instances;
      }
      int fuller = Double.compare(fullness, other.fullness);
      return fuller != 0 ? fuller > 0 : winner < other.winner;
    }
  }
}

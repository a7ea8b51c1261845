package dev.steppe.core.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the best node for a group's next instance at the top of a tournament tree.
 *
 * <p>A placement changes the score of every node in the same rack or datacenter. So nodes that
 * share a property's value sit under one branch that carries the value's bonus, and a placement
 * replays a few paths to the root and no more. Comparing the best node of each rack instead made
 * 10,000 placements on 10,000 nodes nearly four times as slow.
 *
 * <p>Each node enters with a cheap estimate, and is looked at closely only once that would win. So
 * most of a large fleet is never checked against the group's constraints.
 */
final class NodeRanking {
  /** How good the node at a position of the fleet is for the next instance. */
  record Score(int position, long preference, int instances, double fullness)
      implements Comparable<Score> {
    /** The better one comes first. */
    @Override
    public int compareTo(Score other) {
      int order = Long.compare(other.preference, preference);
      order = order != 0 ? order : Integer.compare(instances, other.instances);
      order = order != 0 ? order : Double.compare(other.fullness, fullness);
      return order != 0 ? order : Integer.compare(position, other.position);
    }
  }

  /** Gives null for a node that cannot take the instance. */
  interface Scorer {
    @Nullable Score of(int position);
  }

  /** A rule, and by value the branches that stand for it. */
  private record Level(PropertyRule rule, Map<Optional<String>, List<Match>> branches) {}

  /** Few enough to go through when one of them changes. */
  private static final int NODES_IN_HEAT = 16;

  private final PlacementState state;
  private final Scorer estimate;
  private final Scorer exact;
  private final List<Level> levels;

  /** The first match of each position. */
  private final Match[] heats;

  private final BitSet examined = new BitSet();

  /** Those of the examined that can take the instance. */
  private final Map<Integer, Score> scores = new HashMap<>();

  private final Match root;

  /** No {@code estimate} may be worse than the node's {@code exact} score. */
  NodeRanking(PlacementState state, List<PropertyRule> rules, Scorer estimate, Scorer exact) {
    this.state = state;
    this.estimate = estimate;
    this.exact = exact;
    this.heats = new Match[state.hosts().size()];
    // With the coarsest rule at the top, each value has the fewest branches.
    List<PropertyRule> ordered =
        rules.stream()
            .sorted(Comparator.comparingInt(rule -> state.splitBy(List.of(rule)).parts().size()))
            .toList();
    this.levels = ordered.stream().map(rule -> new Level(rule, new HashMap<>())).toList();
    this.root = heats.length == 0 ? new Match(() -> null) : grow(state.splitBy(ordered), 0);
  }

  Optional<Candidate> best() {
    return winner().map(best -> state.at(best.position()));
  }

  /**
   * How the best node compares with one that has this score of its own, before the rules' bonuses.
   */
  Optional<Improvement> over(Candidate own, long affinity, int instances) {
    long bonus =
        levels.stream()
            .map(Level::rule)
            .mapToLong(rule -> rule.bonus(rule.counts().valueOn(own)))
            .sum();
    return winner()
        .map(best ->
            new Improvement(
                state.at(best.position()).node().id(),
                best.preference() - affinity - bonus,
                instances - best.instances()));
  }

  /** The best of the other nodes. */
  Optional<Candidate> bestExcept(List<Candidate> avoided) {
    avoided.forEach(candidate -> enter(candidate.position(), null));
    Optional<Candidate> best = best();
    avoided.forEach(this::refresh);
    return best;
  }

  /** Follows a change in the claims on a node. */
  void refresh(Candidate candidate) {
    enter(candidate.position(), exact.of(candidate.position()));
    for (Level level : levels) {
      level
          .branches()
          .getOrDefault(level.rule().counts().valueOn(candidate), List.of())
          .forEach(Match::replay);
    }
  }

  private Optional<Score> winner() {
    for (Score best = root.winner;
        best != null && !examined.get(best.position());
        best = root.winner) {
      enter(best.position(), exact.of(best.position()));
    }
    return Optional.ofNullable(root.winner);
  }

  private void enter(int position, @Nullable Score score) {
    Score before = scoreOf(position);
    examined.set(position);
    scores.compute(position, (_, _) -> score);
    if (!Objects.equals(score, before)) {
      heats[position].replay();
    }
  }

  private @Nullable Score scoreOf(int position) {
    return examined.get(position) ? scores.get(position) : estimate.of(position);
  }

  private Match grow(Partition nodes, int depth) {
    List<Match> entrants = new ArrayList<>();
    if (depth == levels.size()) {
      int[] all = nodes.positions();
      for (int from = 0; from < all.length; from += NODES_IN_HEAT) {
        entrants.add(heat(all, from, Math.min(from + NODES_IN_HEAT, all.length)));
      }
    } else {
      Level level = levels.get(depth);
      nodes
          .parts()
          .forEach((value, sharing) -> {
            entrants.add(branch(level.rule(), value, grow(sharing, depth + 1)));
            level.branches().computeIfAbsent(value, _ -> new ArrayList<>()).add(entrants.getLast());
          });
    }
    // Each match joins the end of the queue, so the last one is the final.
    for (int next = 0; next + 1 < entrants.size(); next += 2) {
      Match left = entrants.get(next);
      Match right = entrants.get(next + 1);
      entrants.add(new Match(() -> better(left.winner, right.winner), left, right));
    }
    return entrants.getLast();
  }

  /** Among some of the nodes that no rule tells apart. */
  private Match heat(int[] positions, int from, int to) {
    var match =
        new Match(() -> {
          Score best = null;
          for (int n = from; n < to; n++) {
            best = better(best, scoreOf(positions[n]));
          }
          return best;
        });
    for (int n = from; n < to; n++) {
      heats[positions[n]] = match;
    }
    return match;
  }

  private static @Nullable Score better(@Nullable Score one, @Nullable Score other) {
    return one == null || (other != null && other.compareTo(one) < 0) ? other : one;
  }

  private static Match branch(PropertyRule rule, Optional<String> value, Match below) {
    return new Match(
        () -> {
          Score own = below.winner;
          return own == null || !rule.isOpen(value)
              ? null
              : new Score(
                  own.position(),
                  own.preference() + rule.bonus(value),
                  own.instances(),
                  own.fullness());
        },
        below);
  }

  /** A node of the tree, which remembers the best score below it. */
  private static final class Match {
    private final Supplier<@Nullable Score> play;
    private @Nullable Score winner;
    private @Nullable Match parent;

    Match(Supplier<@Nullable Score> play, Match... sides) {
      this.play = play;
      this.winner = play.get();
      for (Match side : sides) {
        side.parent = this;
      }
    }

    void replay() {
      winner = play.get();
      if (parent != null) {
        parent.replay();
      }
    }
  }
}

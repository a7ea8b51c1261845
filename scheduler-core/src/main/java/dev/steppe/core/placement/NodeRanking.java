package dev.steppe.core.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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

  private final PlacementState state;
  private final Scorer exact;
  private final List<Level> levels;
  private final @Nullable Score[] scores;
  private final Pool[] pools;
  private final Map<PropertyRule, List<Optional<String>>> valuesByRule = new HashMap<>();
  private final BitSet examined = new BitSet();
  private final Match root;

  /** No {@code estimate} may be worse than the node's {@code exact} score. */
  NodeRanking(PlacementState state, List<PropertyRule> rules, Scorer estimate, Scorer exact) {
    this.state = state;
    this.exact = exact;
    int size = state.hosts().size();
    this.scores = new Score[size];
    this.pools = new Pool[size];
    Arrays.setAll(scores, estimate::of);
    int[] all = IntStream.range(0, size).toArray();
    // With the coarsest rule at the top, each value has the fewest branches.
    this.levels =
        rules.stream()
            .map(rule -> Map.entry(rule, rules.size() == 1 ? 0 : split(all, rule).size()))
            .sorted(Map.Entry.comparingByValue())
            .map(rule -> new Level(rule.getKey(), new HashMap<>()))
            .toList();
    this.root = size == 0 ? new Match(() -> null) : grow(all, 0);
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
    examined.set(position);
    if (!Objects.equals(score, scores[position])) {
      scores[position] = score;
      pools[position].follow(score);
    }
  }

  private Match grow(int[] positions, int depth) {
    if (depth == levels.size()) {
      return new Pool(positions).match;
    }
    Level level = levels.get(depth);
    List<Match> entrants = new ArrayList<>();
    split(positions, level.rule())
        .forEach((value, sharing) -> {
          entrants.add(branch(level.rule(), value, grow(sharing.build().toArray(), depth + 1)));
          level.branches().computeIfAbsent(value, _ -> new ArrayList<>()).add(entrants.getLast());
        });
    // Each match joins the end of the queue, so the last one is the final.
    for (int next = 0; next + 1 < entrants.size(); next += 2) {
      Match left = entrants.get(next);
      Match right = entrants.get(next + 1);
      entrants.add(new Match(() -> right.beats(left) ? right.winner : left.winner, left, right));
    }
    return entrants.getLast();
  }

  private Map<Optional<String>, IntStream.Builder> split(int[] positions, PropertyRule rule) {
    Map<Optional<String>, IntStream.Builder> byValue = new HashMap<>();
    List<Optional<String>> values =
        valuesByRule.computeIfAbsent(rule, _ -> state.valuesOf(rule.counts().property()));
    for (int position : positions) {
      byValue.computeIfAbsent(values.get(position), _ -> IntStream.builder()).add(position);
    }
    return byValue;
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

  /** The nodes that no rule tells apart. An outdated score stays in the heap until it comes up. */
  private final class Pool {
    private final PriorityQueue<Score> heap;
    private final Match match;

    Pool(int[] positions) {
      List<Score> entered = new ArrayList<>();
      for (int position : positions) {
        pools[position] = this;
        Score score = scores[position];
        if (score != null) {
          entered.add(score);
        }
      }
      heap = new PriorityQueue<>(entered);
      match = new Match(this::best);
    }

    void follow(@Nullable Score score) {
      if (score != null) {
        heap.add(score);
      }
      match.replay();
    }

    private @Nullable Score best() {
      while (!heap.isEmpty() && !heap.element().equals(scores[heap.element().position()])) {
        heap.remove();
      }
      return heap.peek();
    }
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

    private boolean beats(Match other) {
      return winner != null && (other.winner == null || winner.compareTo(other.winner) < 0);
    }
  }
}

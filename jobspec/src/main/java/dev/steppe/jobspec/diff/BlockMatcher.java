package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.schema.BlockType;
import dev.steppe.jobspec.schema.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Decides which of a field's old blocks each new one is, so that an edit shows as one edit. */
final class BlockMatcher {
  /** Up to this many comparisons, look-alikes are paired by how much they have in common. */
  private static final int MOST_COMPARISONS = 400;

  private final List<Record> before;
  private final List<Record> after;
  private final Set<Integer> oldLeft;
  private final Set<Integer> newLeft;
  private final SortedMap<Integer, Integer> oldByNew = new TreeMap<>();

  BlockMatcher(List<Record> before, List<Record> after, boolean ordered) {
    this.before = before;
    this.after = after;
    oldLeft = new TreeSet<>(IntStream.range(0, before.size()).boxed().toList());
    newLeft = new TreeSet<>(IntStream.range(0, after.size()).boxed().toList());
    // Equality is the quick way, but could cross two blocks that differ only in spelling.
    if (!ordered) {
      pairBy(block -> block);
    }
    if (oldLeft.size() + newLeft.size() > 2) {
      pairBy(JobEquivalence::canonical);
    }
    pairClosest();
    pairBy(Paths::identity);
    pairBy(BlockMatcher::apartFromIdentity);
  }

  /** The new blocks in their order, each with its old self if it has one; then those that went. */
  List<BeforeAfter<Record>> pairs() {
    var pairs = new ArrayList<BeforeAfter<Record>>();
    for (int i = 0; i < after.size(); i++) {
      Integer old = oldByNew.get(i);
      pairs.add(new BeforeAfter<>(old == null ? null : before.get(old), after.get(i)));
    }
    oldLeft.forEach(old -> pairs.add(new BeforeAfter<>(before.get(old), null)));
    return pairs;
  }

  /** The old positions of the blocks that stay, in their new order. */
  List<Integer> order() {
    return List.copyOf(oldByNew.values());
  }

  private void pairBy(Function<Record, Object> key) {
    if (oldLeft.isEmpty() || newLeft.isEmpty()) {
      return;
    }
    var waiting = new HashMap<Object, Deque<Integer>>();
    oldLeft.forEach(old ->
        waiting.computeIfAbsent(key.apply(before.get(old)), _ -> new ArrayDeque<>()).add(old));
    for (Integer index : List.copyOf(newLeft)) {
      Deque<Integer> candidates = waiting.get(key.apply(after.get(index)));
      if (candidates != null && !candidates.isEmpty()) {
        pair(candidates.remove(), index);
      }
    }
  }

  // Blocks may share an identity, as the unnamed checks of a service do.
  private void pairClosest() {
    int comparisons = oldLeft.size() * newLeft.size();
    if (comparisons < 2 || comparisons > MOST_COMPARISONS) {
      return;
    }
    record Pairing(Integer old, Integer index, long differences) {}
    var candidates = new ArrayList<Pairing>();
    for (Integer old : oldLeft) {
      for (Integer index : newLeft) {
        Record a = before.get(old);
        Record b = after.get(index);
        if (Paths.identity(a).equals(Paths.identity(b))) {
          candidates.add(
              new Pairing(
                  old,
                  index,
                  BlockType.of(a).fields().stream()
                      .filter(f -> !Objects.equals(f.get(a), f.get(b)))
                      .count()));
        }
      }
    }
    candidates.sort(Comparator.comparingLong(Pairing::differences));
    for (Pairing candidate : candidates) {
      if (oldLeft.contains(candidate.old()) && newLeft.contains(candidate.index())) {
        pair(candidate.old(), candidate.index());
      }
    }
  }

  private void pair(Integer old, Integer index) {
    oldLeft.remove(old);
    newLeft.remove(index);
    oldByNew.put(index, old);
  }

  // A block that changed only its identity was renamed. One with a label, or with blocks inside,
  // is another block altogether: things are derived from its name.
  private static Object apartFromIdentity(Record block) {
    BlockType type = BlockType.of(block);
    boolean renamable =
        type.label().isEmpty()
            && type.fields().stream()
                .noneMatch(f -> f.shape().isBlock() && !f.blocks(block).isEmpty());
    return renamable ? JobEquivalence.canonicalWithout(block, type.identity()) : new Object();
  }
}

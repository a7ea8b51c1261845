package dev.steppe.jobspec.diff;

import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One block before and after; null on a side where it does not exist. */
record BeforeAfter<R extends Record>(@Nullable R before, @Nullable R after) {
  boolean isComplete() {
    return before != null && after != null;
  }

  R either() {
    return Objects.requireNonNull(after == null ? before : after, "a block on either side");
  }

  /** The block's named children on both sides, paired and sorted by name. */
  <C extends Record> SortedMap<String, BeforeAfter<C>> children(
      Function<R, List<C>> children, Function<C, String> name) {
    var pairs = new TreeMap<String, BeforeAfter<C>>();
    for (C child : before == null ? List.<C>of() : children.apply(before)) {
      pairs.put(name.apply(child), new BeforeAfter<>(child, null));
    }
    for (C child : after == null ? List.<C>of() : children.apply(after)) {
      BeforeAfter<C> old = pairs.get(name.apply(child));
      pairs.put(name.apply(child), new BeforeAfter<>(old == null ? null : old.before(), child));
    }
    return pairs;
  }
}

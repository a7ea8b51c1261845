package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.Coercion;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A field that is not a block, as the single values that it is made of. Two values mean the same
 * exactly when their leaves are equal: a number is its text, a set has no order, and an empty list
 * or map is nothing at all.
 */
final class Leaves {

  /** The way to a leaf: a {@code String} for each key and an {@code Integer} for each index. */
  record Key(List<Object> steps) implements Comparable<Key> {
    static final Key ROOT = new Key(List.of());

    Key then(Object step) {
      var longer = new ArrayList<>(steps);
      longer.add(step);
      return new Key(longer);
    }

    @Override
    public int compareTo(Key other) {
      for (int i = 0; i < Math.min(steps.size(), other.steps.size()); i++) {
        Object a = steps.get(i);
        Object b = other.steps.get(i);
        int order =
            a instanceof Integer x
                ? (b instanceof Integer y ? x.compareTo(y) : -1)
                : b instanceof String y ? ((String) a).compareTo(y) : 1;
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(steps.size(), other.steps.size());
    }
  }

  private Leaves() {}

  static SortedMap<Key, String> of(Declaration field, @Nullable Record block) {
    var leaves = new TreeMap<Key, String>();
    Object value = block == null ? null : field.meaning(block);
    if (block instanceof Task task && field.shape() == Shape.FREE_MAP) {
      value = Drivers.normalizedConfig(task);
    }
    if (value instanceof List<?> members && isSet(field)) {
      members.stream()
          .map(Coercion::spell)
          .forEach(member -> leaves.put(Key.ROOT.then(member), member));
    } else if (value != null && !"".equals(value)) {
      collect(value, Key.ROOT, leaves);
    }
    return leaves;
  }

  static boolean isSet(Declaration field) {
    return field.shape().isList() && !field.ordered();
  }

  private static void collect(Object value, Key key, Map<Key, String> leaves) {
    switch (value) {
      case Map<?, ?> entries ->
          entries.forEach((name, entry) -> collect(entry, key.then(String.valueOf(name)), leaves));
      // A block and an object are two spellings of one thing.
      case List<?> items when items.size() == 1 && items.getFirst() instanceof Map ->
          collect(items.getFirst(), key, leaves);
      case List<?> items -> {
        for (int i = 0; i < items.size(); i++) {
          collect(items.get(i), key.then(i), leaves);
        }
      }
      default -> leaves.put(key, Coercion.spell(value));
    }
  }
}

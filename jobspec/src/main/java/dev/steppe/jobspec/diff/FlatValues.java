package dev.steppe.jobspec.diff;

import dev.steppe.jobspec.driver.Drivers;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.schema.Coercion;
import dev.steppe.jobspec.schema.Declaration;
import dev.steppe.jobspec.schema.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A field that is not a block, as the single values that it is made of. Two values mean the same
 * exactly when their flat values are equal: a number is its text, a set has no order, and an empty
 * list or map is nothing at all.
 */
final class FlatValues {

  /** The way to a scalar: a {@code String} for each key and an {@code Integer} for each index. */
  record Key(List<Object> steps) implements Comparable<Key> {
    static final Key ROOT = new Key(List.of());

    Key then(Object step) {
      var longer = new ArrayList<>(steps);
      longer.add(step);
      return new Key(longer);
    }

    @Override
    public int compareTo(Key other) {
      return Arrays.compare(steps.toArray(), other.steps.toArray(), Key::compareSteps);
    }

    private static int compareSteps(Object a, Object b) {
      return a instanceof Integer x
          ? (b instanceof Integer y ? x.compareTo(y) : -1)
          : b instanceof String y ? ((String) a).compareTo(y) : 1;
    }
  }

  private FlatValues() {}

  static SortedMap<Key, String> of(Declaration field, @Nullable Record block) {
    var flat = new TreeMap<Key, String>();
    Object value = block == null ? null : field.meaning(block);
    if (block instanceof Task task && field.shape() == Shape.FREE_MAP) {
      value = Drivers.normalizedConfig(task);
    }
    if (value instanceof List<?> members && isSet(field)) {
      members.stream()
          .map(Coercion::spell)
          .forEach(member -> flat.put(Key.ROOT.then(member), member));
    } else if (value != null && !"".equals(value)) {
      collect(value, Key.ROOT, flat);
    }
    return flat;
  }

  static boolean isSet(Declaration field) {
    return field.shape().isList() && !field.ordered();
  }

  private static void collect(Object value, Key key, Map<Key, String> flat) {
    switch (value) {
      case Map<?, ?> entries ->
          entries.forEach((name, entry) -> collect(entry, key.then(String.valueOf(name)), flat));
      // A block and an object are two spellings of one thing.
      case List<?> items when items.size() == 1 && items.getFirst() instanceof Map ->
          collect(items.getFirst(), key, flat);
      case List<?> items -> {
        for (int i = 0; i < items.size(); i++) {
          collect(items.get(i), key.then(i), flat);
        }
      }
      default -> flat.put(key, Coercion.spell(value));
    }
  }
}

package dev.steppe.core.service;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Tells namesakes apart, while an item with a name of its own is known by that name alone. */
final class Disambiguation {
  private Disambiguation() {}

  /** For each item: "" if its name is unique, else its detail, numbered if that repeats too. */
  static <T> List<String> of(List<T> items, Function<T, String> name, Function<T, String> detail) {
    Map<String, Long> uses = items.stream().collect(groupingBy(name, counting()));
    Map<List<String>, Integer> seen = new HashMap<>();
    List<String> distinctions = new ArrayList<>();
    for (T item : items) {
      int turn = seen.merge(List.of(name.apply(item), detail.apply(item)), 1, Integer::sum);
      boolean unique = uses.getOrDefault(name.apply(item), 0L) == 1;
      distinctions.add(unique ? "" : detail.apply(item) + "#" + turn);
    }
    return distinctions;
  }
}

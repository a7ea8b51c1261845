package dev.steppe.core.acl;

import dev.steppe.jobspec.text.Wildcards;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Grants by pattern, in which {@code *} stands for any text. One rule decides about a name: the one
 * that spells it out, or else the one whose stars stand for the fewest characters.
 *
 * @param grants by their patterns: one for a namespace, and two for a namespace and a path in it
 */
record Rules<C>(Map<List<String>, CapabilitySet<C>> grants) {
  Rules {
    grants = Map.copyOf(grants);
  }

  static <C> Rules<C> of(CapabilitySet<C> grant, String... patterns) {
    return new Rules<>(Map.of(List.of(patterns), grant));
  }

  static <C> Rules<C> joining(Stream<Rules<C>> all) {
    return new Rules<>(
        all.flatMap(rules -> rules.grants.entrySet().stream())
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, CapabilitySet::and)));
  }

  CapabilitySet<C> about(String... names) {
    CapabilitySet<C> exact = grants.get(List.of(names));
    if (exact != null) {
      return exact;
    }
    Comparator<Map.Entry<List<String>, CapabilitySet<C>>> closest =
        Comparator.<Map.Entry<List<String>, CapabilitySet<C>>>comparingInt(
                rule -> -literals(rule.getKey()))
            .thenComparing(rule -> !rule.getValue().denied())
            .thenComparing(rule -> String.join("\0", rule.getKey()));
    return grants.entrySet().stream()
        .filter(rule ->
            IntStream.range(0, names.length)
                .allMatch(i -> Wildcards.matches(rule.getKey().get(i), names[i])))
        .min(closest)
        .map(Map.Entry::getValue)
        .orElse(CapabilitySet.nothing());
  }

  boolean anyAllows(Predicate<C> wanted) {
    return grants.values().stream().flatMap(grant -> grant.allowed().stream()).anyMatch(wanted);
  }

  /** Whether a rule whose first pattern matches the name allows anything. */
  boolean allowsSomethingIn(String name) {
    return grants.entrySet().stream()
        .anyMatch(rule ->
            Wildcards.matches(rule.getKey().getFirst(), name)
                && !rule.getValue().allowed().isEmpty());
  }

  private static int literals(List<String> patterns) {
    return String.join("", patterns).replace("*", "").length();
  }
}

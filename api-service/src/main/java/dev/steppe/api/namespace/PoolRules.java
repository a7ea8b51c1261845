package dev.steppe.api.namespace;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.jobspec.text.Names;
import dev.steppe.jobspec.text.Wildcards;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The node pools that a namespace's jobs may name. In the lists, {@code *} stands for any text.
 *
 * @param defaultPool for a job that names none; always allowed
 * @param allowed null for any pool that is not denied
 */
public record PoolRules(String defaultPool, @Nullable List<String> allowed, List<String> denied) {
  public static final String ALL = "all";
  public static final String DEFAULT = "default";
  static final PoolRules ANY = new PoolRules(DEFAULT, null, List.of());

  public PoolRules {
    allowed = allowed == null ? null : List.copyOf(allowed);
    denied = List.copyOf(denied);
  }

  boolean permits(String pool) {
    if (pool.equals(defaultPool)) {
      return true;
    }
    // It reaches the nodes of every pool, so a pattern that happens to match its name is not
    // enough.
    if (pool.equals(ALL)) {
      return allowed == null ? denied.isEmpty() : allowed.contains(ALL) || allowed.contains("*");
    }
    return allowed == null ? !matches(denied, pool) : matches(allowed, pool);
  }

  /** Whether the namespace's jobs can come to run on a node of that pool. */
  public boolean reaches(String pool) {
    return permits(pool) || permits(ALL);
  }

  void check() {
    if (!defaultPool.matches("[a-zA-Z0-9_-]{1,128}")) {
      throw Refusal.invalid(
          "Invalid default pool %s: use 1 to 128 letters, digits, dashes and underscores."
              .formatted(Names.quoted(defaultPool)));
    }
    for (String pattern : allowed == null ? denied : allowed) {
      if (!pattern.matches("[a-zA-Z0-9*_-]{1,128}")) {
        throw Refusal.invalid(
            "Invalid pool pattern %s: use 1 to 128 letters, digits, dashes, underscores and stars."
                .formatted(Names.quoted(pattern)));
      }
    }
    if (allowed != null && !denied.isEmpty()) {
      throw Refusal.invalid("A namespace has either allowed pools or denied pools, not both.");
    }
    if (matches(denied, defaultPool) || (defaultPool.equals(ALL) && !denied.isEmpty())) {
      throw Refusal.invalid(
          "The default pool \"%s\" has nodes that the denied pools rule out. Choose another default."
              .formatted(defaultPool));
    }
  }

  String describe() {
    return allowed == null
        ? "It may not use " + String.join(", ", denied) + ", nor all."
        : "It may use "
            + Stream.concat(Stream.of(defaultPool), allowed.stream())
                .distinct()
                .collect(Collectors.joining(", "))
            + ".";
  }

  private static boolean matches(List<String> patterns, String pool) {
    return patterns.stream().anyMatch(pattern -> Wildcards.matches(pattern, pool));
  }
}

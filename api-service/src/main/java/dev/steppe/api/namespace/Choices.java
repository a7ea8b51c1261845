package dev.steppe.api.namespace;

import dev.steppe.api.platform.error.Refusal;
import dev.steppe.jobspec.text.Names;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The drivers, or the network modes, that a namespace's jobs may use. With none enabled, all are.
 * Being disabled wins.
 */
public record Choices(List<String> enabled, List<String> disabled) {
  static final Choices ANY = new Choices(List.of(), List.of());

  public Choices {
    enabled = List.copyOf(enabled);
    disabled = List.copyOf(disabled);
  }

  boolean permits(String name) {
    return !disabled.contains(name) && (enabled.isEmpty() || enabled.contains(name));
  }

  /** A name that is misspelt would disable nothing. */
  void check(String kind, Predicate<String> exists) {
    Stream.concat(enabled.stream(), disabled.stream())
        .filter(exists.negate())
        .findFirst()
        .ifPresent(name -> {
          throw Refusal.invalid(
              "Steppe has no %s %s. Remove it from the namespace's capabilities."
                  .formatted(kind, Names.quoted(name)));
        });
  }
}

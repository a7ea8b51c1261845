package dev.steppe.core.acl;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** What the rules for one thing allow. A denial outweighs whatever it is joined with. */
record Grant<C>(boolean denied, Set<C> allowed) {
  Grant {
    allowed = Set.copyOf(allowed);
  }

  static <C> Grant<C> of(Set<C> allowed) {
    return new Grant<>(false, allowed);
  }

  static <C> Grant<C> nothing() {
    return of(Set.of());
  }

  static <C> Grant<C> denial() {
    return new Grant<>(true, Set.of());
  }

  static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Grant<C> and(Grant<C> other) {
    Set<C> both = new HashSet<>(allowed);
    both.addAll(other.allowed);
    return denied || other.denied ? denial() : of(both);
  }

  boolean allows(C capability) {
    return allowed.contains(capability);
  }
}

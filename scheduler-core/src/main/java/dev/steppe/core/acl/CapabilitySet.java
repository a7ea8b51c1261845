package dev.steppe.core.acl;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** What the rules for one thing allow. A denial outweighs whatever it is joined with. */
record CapabilitySet<C>(boolean denied, Set<C> allowed) {
  CapabilitySet {
    allowed = Set.copyOf(allowed);
  }

  static <C> CapabilitySet<C> of(Set<C> allowed) {
    return new CapabilitySet<>(false, allowed);
  }

  static <C> CapabilitySet<C> nothing() {
    return of(Set.of());
  }

  static <C> CapabilitySet<C> denial() {
    return new CapabilitySet<>(true, Set.of());
  }

  static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  CapabilitySet<C> and(CapabilitySet<C> other) {
    Set<C> both = new HashSet<>(allowed);
    both.addAll(other.allowed);
    return denied || other.denied ? denial() : of(both);
  }

  boolean allows(C capability) {
    return allowed.contains(capability);
  }
}

package dev.steppe.api.namespace;

import java.util.Optional;

/** Something that lives in namespaces, and keeps them from being deleted. */
public interface NamespaceOccupant {
  /** What the namespace still has, such as {@code variables, such as "db"}. */
  Optional<String> remainsIn(String namespace);
}

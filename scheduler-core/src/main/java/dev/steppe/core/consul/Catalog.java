package dev.steppe.core.consul;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tags that Consul's servers hold for one agent's services, by service ID. */
public record Catalog(boolean readable, Map<String, List<String>> tags) {
  public static final Catalog UNREADABLE = new Catalog(false, Map.of());

  public Catalog {
    tags = Map.copyOf(tags);
  }

  public Optional<List<String>> tagsOf(String serviceId) {
    return Optional.ofNullable(tags.get(serviceId));
  }
}

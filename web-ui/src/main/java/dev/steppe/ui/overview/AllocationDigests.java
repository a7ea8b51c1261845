package dev.steppe.ui.overview;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.ui.allocation.AllocationLine;
import dev.steppe.ui.page.Gauge;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The little that the overview needs of each allocation, read again only when that one changes. */
@Component
class AllocationDigests {
  /** {@code held} is null once the allocation has given its share of the node back. */
  record Digest(
      long modifyIndex,
      UUID incarnation,
      UUID node,
      Gauge.@Nullable Held held,
      Optional<String> taskTrouble,
      Optional<String> consulError) {

    static Digest of(StoredAllocation stored) {
      Allocation allocation = stored.allocation();
      return new Digest(
          stored.modifyIndex(),
          stored.incarnation(),
          allocation.node(),
          allocation.holdsResources() ? Gauge.Held.by(allocation) : null,
          AllocationLine.taskTroubles(allocation).stream().findFirst(),
          allocation.services().errors().stream().findFirst());
    }
  }

  private final Allocations allocations;

  // Threads may overwrite a newer map with an older: each entry is true of its index.
  private volatile Map<UUID, Digest> known = Map.of();

  AllocationDigests(Allocations allocations) {
    this.allocations = allocations;
  }

  /**
   * Of every allocation that may be alive or still answers for its slot. Call within a snapshot.
   */
  Collection<Digest> current() {
    Map<UUID, Digest> before = known;
    Map<UUID, Digest> now = new TreeMap<>();
    List<UUID> changed = new ArrayList<>();
    allocations
        .currentIndexes()
        .forEach((id, index) -> {
          Digest digest = before.get(id);
          if (digest != null && digest.modifyIndex() == index) {
            now.put(id, digest);
          } else {
            changed.add(id);
          }
        });
    allocations
        .load(changed)
        .forEach(stored -> now.put(stored.allocation().id(), Digest.of(stored)));
    known = now;
    return now.values();
  }
}

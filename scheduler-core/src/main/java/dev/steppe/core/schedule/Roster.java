package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** A job's allocations during one decision: which changed, and which hold each group's slots. */
final class Roster {

  private record Team(String group, Role role) {}

  private final Map<UUID, Allocation> all;
  private final Map<UUID, Allocation> changed = new LinkedHashMap<>();
  private final Map<Team, List<Allocation>> holders = new HashMap<>();

  Roster(List<Allocation> allocations) {
    all = LinkedHashMap.newLinkedHashMap(allocations.size());
    allocations.forEach(allocation -> all.put(allocation.id(), allocation));
  }

  Optional<Allocation> get(UUID id) {
    return Optional.ofNullable(all.get(id));
  }

  List<Allocation> where(Predicate<Allocation> test) {
    // Every pass asks this a dozen times, and a stream would double its cost.
    List<Allocation> found = new ArrayList<>();
    for (Allocation allocation : all.values()) {
      if (test.test(allocation)) {
        found.add(allocation);
      }
    }
    return found;
  }

  /** In {@link Slots#IN_ORDER}. The list is kept until one of them changes. */
  List<Allocation> holders(String group, Role role) {
    return holders.computeIfAbsent(
        new Team(group, role),
        _ ->
            all.values().stream()
                .filter(each ->
                    each.holdsSlot() && each.intent().role() == role && each.group().equals(group))
                .sorted(Slots.IN_ORDER)
                .toList());
  }

  void put(Allocation allocation) {
    Allocation before = all.put(allocation.id(), allocation);
    changed.put(allocation.id(), allocation);
    holders.remove(new Team(allocation.group(), allocation.intent().role()));
    if (before != null) {
      holders.remove(new Team(before.group(), before.intent().role()));
    }
  }

  List<Allocation> all() {
    return List.copyOf(all.values());
  }

  List<Allocation> changed() {
    return List.copyOf(changed.values());
  }
}

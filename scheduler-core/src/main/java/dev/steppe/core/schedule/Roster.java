package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** A job's allocations during one decision: which changed, and which hold each group's slots. */
final class Roster {

  private record Team(String group, Role role) {
    static Team of(Allocation allocation) {
      return new Team(allocation.group(), allocation.intent().role());
    }
  }

  /** One allocation, as it stands now. */
  private static final class Row {
    private Allocation allocation;
    private boolean changed;

    Row(Allocation allocation) {
      this.allocation = allocation;
    }
  }

  private final Map<UUID, Row> byId;
  private final List<Row> all;
  private final List<Row> changed = new ArrayList<>();
  private final Map<Team, List<Allocation>> holders = new HashMap<>();

  Roster(List<Allocation> allocations) {
    byId = HashMap.newHashMap(allocations.size());
    all = new ArrayList<>(allocations.size());
    allocations.forEach(this::rowOf);
  }

  Optional<Allocation> get(UUID id) {
    return Optional.ofNullable(byId.get(id)).map(row -> row.allocation);
  }

  List<Allocation> where(Predicate<Allocation> test) {
    // Every pass asks this a dozen times, and a stream would double its cost.
    List<Allocation> found = new ArrayList<>();
    for (Row row : all) {
      if (test.test(row.allocation)) {
        found.add(row.allocation);
      }
    }
    return found;
  }

  /** In {@link Slots#IN_ORDER}. The list is kept until one of them changes. */
  List<Allocation> holders(String group, Role role) {
    return holders.computeIfAbsent(
        new Team(group, role),
        _ ->
            where(each ->
                    each.holdsSlot() && each.intent().role() == role && each.group().equals(group))
                .stream()
                .sorted(Slots.IN_ORDER)
                .toList());
  }

  void put(Allocation allocation) {
    Row row = rowOf(allocation);
    holders.remove(Team.of(row.allocation));
    holders.remove(Team.of(allocation));
    row.allocation = allocation;
    if (!row.changed) {
      row.changed = true;
      changed.add(row);
    }
  }

  List<Allocation> all() {
    return allocationsIn(all);
  }

  List<Allocation> changed() {
    return allocationsIn(changed);
  }

  private Row rowOf(Allocation allocation) {
    return byId.computeIfAbsent(
        allocation.id(),
        _ -> {
          all.add(new Row(allocation));
          return all.getLast();
        });
  }

  private static List<Allocation> allocationsIn(List<Row> rows) {
    return rows.stream().map(row -> row.allocation).toList();
  }
}

package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent.Role;
import dev.steppe.core.placement.Improvement;
import dev.steppe.core.placement.Placement;
import dev.steppe.core.placement.PlacementRequest;
import dev.steppe.core.placement.Placer;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.UUID;
import java.util.stream.Collectors;

/** Finds the moves that restore a job's spreads and affinities, the greatest gain first. */
public final class Rebalancing {

  /** The instances on one node that have not moved, and what moving the next would gain. */
  private record Source(Deque<Allocation> instances, Improvement gain) {}

  private static final Comparator<Source> BEST_FIRST =
      Comparator.comparing(Source::gain, Improvement.GREATEST_FIRST)
          .thenComparing(source -> source.instances().getLast(), Slots.IN_ORDER.reversed());

  private final WorkingState state;
  private final Placer placer;
  private final Map<UUID, UUID> moves = new LinkedHashMap<>();

  Rebalancing(WorkingState state) {
    this.state = state;
    this.placer = state.newPlacer();
  }

  /** Why a group's instances stay where they are, however uneven that is. */
  public static Optional<String> obstacle(TaskGroup group) {
    if (group.ephemeralDisk().isHandedOn()
        || group.volumes().stream()
            .anyMatch(volume -> !volume.isCsi() && (volume.writes() || volume.sticky()))) {
      return Optional.of("its data would stay behind");
    }
    return group.migrate() != null && group.migrate().maxParallel() == 0
        ? Optional.of("its migrate.max_parallel is 0")
        : Optional.empty();
  }

  /** By allocation, the node to move to. None moves twice. */
  Map<UUID, UUID> moves() {
    state.current().job().groups().stream()
        .filter(group -> obstacle(group).isEmpty())
        .forEach(group -> balance(group.name()));
    return moves;
  }

  private void balance(String group) {
    Collection<Deque<Allocation>> byNode =
        state.holders(group, Role.REGULAR).stream()
            .filter(each -> Slots.isAtWork(each) && !each.outgoing())
            .collect(
                Collectors.groupingBy(
                    Allocation::node,
                    Collectors.<Allocation, Deque<Allocation>>toCollection(ArrayDeque::new)))
            .values();
    for (int before = -1; before != moves.size(); ) {
      before = moves.size();
      var queue = new PriorityQueue<>(BEST_FIRST);
      byNode.forEach(instances -> weigh(instances).ifPresent(queue::add));
      for (Source next = queue.poll(); next != null; next = queue.poll()) {
        // Earlier moves may have lowered its gain, and then it waits its turn again.
        Optional<Source> now = weigh(next.instances());
        if (now.equals(Optional.of(next))) {
          move(next.instances().removeLast(), next.gain().node());
          now = weigh(next.instances());
        }
        now.ifPresent(queue::add);
      }
    }
  }

  private Optional<Source> weigh(Deque<Allocation> instances) {
    return Optional.ofNullable(instances.peekLast())
        .flatMap(last -> placer.improve(jobOf(last), state.groupOf(last), last))
        .map(gain -> new Source(instances, gain));
  }

  private void move(Allocation allocation, UUID node) {
    var request =
        PlacementRequest.of(state.newId(), jobOf(allocation), state.groupOf(allocation))
            .inSlot(allocation.slot())
            .on(node)
            .replacing(allocation);
    if (placer.place(request) instanceof Placement.Placed) {
      moves.put(allocation.id(), node);
    }
  }

  private Job jobOf(Allocation allocation) {
    return state.version(allocation.intent().version()).expanded();
  }
}

package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Preemption;
import dev.steppe.core.placement.Claim;
import dev.steppe.core.placement.Placement;
import dev.steppe.core.placement.PlacementRequest;
import dev.steppe.core.placement.Placer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Chooses whose room a job asks for, when its instances have found none. It stops nothing. */
final class Preemptor {
  /** The rest follow as these are met. */
  private static final int AT_A_TIME = 16;

  /** Foreseeing what becomes of one node's victims costs as much as placing them. */
  private static final int NODES_WEIGHED = 100;

  private record Option(UUID node, List<Claim> victims) {}

  private final WorkingState state;
  private final int priority;
  private final Placer placer;
  private final Victims victims;
  private final List<Preemption> earlier;
  private final List<Preemption> chosen = new ArrayList<>();

  private Preemptor(WorkingState state) {
    this.state = state;
    this.priority = state.current().job().priority();
    this.placer = state.newPlacer();
    this.victims = new Victims(state);
    this.earlier = new ArrayList<>(state.earlierPreemptions());
  }

  /**
   * After the last pass: notes the job's preemptions, and gives the instances that wait for room.
   */
  static Map<String, Outcome.Unplaced> makeRoom(WorkingState state, AllocationChanges changes) {
    Map<String, Outcome.Unplaced> unplaced = changes.unplaced();
    if (!unplaced.isEmpty() && state.context().others().preempting().contains(state.type())) {
      var preemptor = new Preemptor(state);
      for (String group : preemptor.serve(changes.homeless())) {
        unplaced.computeIfPresent(
            group, (_, waiting) -> new Outcome.Unplaced(waiting.count(), waiting.failure(), true));
      }
      state.setPreemptions(preemptor.chosen);
    }
    return unplaced;
  }

  /** Gives the groups in which no instance was found to be beyond help. */
  private Set<String> serve(List<PlacementRequest> homeless) {
    Map<String, Boolean> helped = new HashMap<>();
    Set<List<Object>> hopeless = new HashSet<>();
    Set<String> replacing = new HashSet<>();
    for (PlacementRequest request : begunFirst(homeless)) {
      String group = request.group().name();
      Optional<UUID> frees =
          Optional.ofNullable(request.predecessor()).filter(Slots::isAtWork).map(Allocation::node);
      int volumesOf = request.group().volumes().isEmpty() ? 0 : request.slot();
      List<Object> twins = List.of(group, Optional.ofNullable(request.only()), frees, volumesOf);
      // One that replaces a live instance needs a turn too, and only the next is sure to come.
      if (chosen.size() == AT_A_TIME
          || hopeless.contains(twins)
          || (frees.isPresent() && replacing.contains(group))) {
        continue;
      }
      boolean found = placer.place(request) instanceof Placement.Placed || preemptFor(request);
      helped.merge(group, found, Boolean::logicalAnd);
      if (!found) {
        hopeless.add(twins);
      } else if (frees.isPresent()) {
        replacing.add(group);
      }
    }
    helped.values().removeIf(found -> !found || chosen.isEmpty());
    return helped.keySet();
  }

  /** Otherwise a new choice could count on room, or use a turn, that one half made needs. */
  private List<PlacementRequest> begunFirst(List<PlacementRequest> homeless) {
    return homeless.stream()
        .sorted(
            Comparator.comparing(
                request -> earlier.stream().noneMatch(begun -> isFor(begun, request))))
        .toList();
  }

  private static boolean isFor(Preemption begun, PlacementRequest request) {
    return begun.group().equals(request.group().name())
        && (request.only() == null || request.only().equals(begun.node()));
  }

  private boolean preemptFor(PlacementRequest request) {
    Optional<Option> found = carryOn(request).or(() -> search(request));
    found.ifPresent(option -> {
      placer.placeInsteadOf(option.victims(), request, option.node());
      chosen.add(preemption(request, option));
    });
    return found.isPresent();
  }

  /** What was begun is finished, though another choice may have become as good. */
  private Optional<Option> carryOn(PlacementRequest request) {
    for (Preemption begun : earlier) {
      if (isFor(begun, request)) {
        Optional<Option> option =
            withinBudgets(
                request,
                begun.node(),
                evictableOn(begun.node()).stream()
                    .filter(claim -> begun.names(claim.allocation()) && victims.mayGo(claim))
                    .toList());
        if (option.isPresent()) {
          earlier.remove(begun);
          return option;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * The least important victims, then the fewest, then the best node. Budgets are read only as
   * needed.
   */
  private Optional<Option> search(PlacementRequest request) {
    Stream<UUID> nodes =
        request.only() != null
            ? Stream.of(request.only())
            : placer.feasibleNodes(request.job(), request.group()).stream().map(Node::id);
    List<Option> options =
        nodes
            .flatMap(node -> option(request, node, evictableOn(node)).stream())
            .sorted(
                Comparator.comparingInt((Option option) -> priorityOf(option.victims().getFirst()))
                    .thenComparingInt(option -> option.victims().size())
                    .thenComparingLong(
                        option -> -placer.score(request.job(), request.group(), option.node())))
            .toList();
    int weighed = 0;
    for (Option option : options) {
      List<Claim> willing = evictableOn(option.node()).stream().filter(victims::mayGo).toList();
      if (option(request, option.node(), willing).isPresent()) {
        Optional<Option> found = withinBudgets(request, option.node(), willing);
        if (found.isPresent() || ++weighed == NODES_WEIGHED) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  /** Each time that a budget runs out, the rest of that group is spared and others are tried. */
  private Optional<Option> withinBudgets(PlacementRequest request, UUID node, List<Claim> willing) {
    List<Claim> left = new ArrayList<>(willing);
    while (true) {
      Option option = option(request, node, left).orElse(null);
      if (option == null) {
        return Optional.empty();
      }
      UUID refused =
          victims
              .firstRefused(
                  Stream.concat(chosen.stream(), Stream.of(preemption(request, option))).toList())
              .orElse(null);
      if (refused == null) {
        return Optional.of(option);
      }
      // The turn that is lacking may be one that an earlier choice counts on.
      Claim spared =
          option.victims().stream()
              .filter(claim -> claim.allocation().equals(refused))
              .findFirst()
              .orElse(option.victims().getFirst());
      left.removeIf(claim ->
          claim.equals(spared)
              || (claim.job().equals(spared.job())
                  && claim.group().equals(spared.group())
                  && !option.victims().contains(claim)));
    }
  }

  private Optional<Option> option(PlacementRequest request, UUID node, List<Claim> evictable) {
    state.context().checkpoint().run();
    return evictable.isEmpty()
        ? Optional.empty()
        : placer
            .inTheWay(request, node, evictable)
            .filter(claims -> !claims.isEmpty())
            .map(claims -> new Option(node, claims));
  }

  /** In the order in which they are spared: the more important first, and then the larger. */
  private List<Claim> evictableOn(UUID node) {
    return placer.wantedOn(node).stream()
        .filter(claim ->
            !claim.job().equals(state.key()) && Preemption.outranks(priority, priorityOf(claim)))
        .sorted(
            Comparator.comparingInt(this::priorityOf)
                .thenComparingLong(claim -> claim.grant().memoryMb())
                .thenComparingLong(claim -> claim.grant().cpuMhz())
                .thenComparing(Claim::allocation)
                .reversed())
        .toList();
  }

  /** A job that is no longer known is left alone. */
  private int priorityOf(Claim claim) {
    return state.context().others().priorities().apply(claim.job()).orElse(priority);
  }

  private Preemption preemption(PlacementRequest request, Option option) {
    return new Preemption(
        state.key(),
        priority,
        request.group().name(),
        option.node(),
        option.victims().stream()
            .map(claim -> new Preemption.Victim(claim.job(), claim.allocation()))
            .toList());
  }
}

package dev.steppe.core.placement;

import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeDevice;
import dev.steppe.jobspec.job.Device;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The devices that one instance of a group asks for. */
final class DeviceRequest {
  static final String DIMENSION = "devices: ";

  /** One {@code device} block. */
  private static final class Ask {
    private final String task;
    private final Device block;
    private final List<DeviceCondition> conditions;
    private final Map<DeviceCondition, Integer> weights = new HashMap<>();

    Ask(String task, Device block) {
      this.task = task;
      this.block = block;
      conditions =
          block.constraints().stream()
              .map(each -> new DeviceCondition(each.attribute(), each.operator(), each.value()))
              .toList();
      block
          .affinities()
          .forEach(each ->
              weights.put(
                  new DeviceCondition(each.attribute(), each.operator(), each.value()),
                  each.weight()));
    }

    boolean accepts(NodeDevice device, Node node) {
      return device.answersTo(block.name())
          && conditions.stream().allMatch(condition -> condition.holdsFor(device, node));
    }

    int weight(NodeDevice device, Node node) {
      return weights.entrySet().stream()
          .filter(each -> each.getKey().holdsFor(device, node))
          .mapToInt(Map.Entry::getValue)
          .sum();
    }
  }

  /**
   * Gives each block its devices, so that one which takes any does not starve one that is choosy.
   */
  private final class Matching {
    private final Map<Ask, List<NodeDevice>> choices = new HashMap<>();
    private final Map<NodeDevice, Ask> given = new LinkedHashMap<>();
    private final Optional<Ask> unmet;

    /** Among equally good devices, the earlier are taken first. */
    Matching(Node node, List<NodeDevice> offered) {
      for (Ask ask : asks) {
        choices.put(
            ask,
            offered.stream()
                .filter(device -> ask.accepts(device, node))
                .sorted(Comparator.comparingInt(device -> -ask.weight(device, node)))
                .toList());
      }
      unmet = serveAll();
    }

    private Optional<Ask> serveAll() {
      for (Ask ask : asks) {
        for (int served = 0; served < ask.block.count(); served++) {
          if (!findOneMore(ask, new HashSet<>())) {
            return Optional.of(ask);
          }
        }
      }
      return Optional.empty();
    }

    private boolean findOneMore(Ask ask, Set<Ask> asked) {
      if (!asked.add(ask)) {
        return false;
      }
      List<NodeDevice> own = choices.getOrDefault(ask, List.of());
      Optional<NodeDevice> found =
          own.stream()
              .filter(device -> !given.containsKey(device))
              .findFirst()
              .or(() ->
                  own.stream()
                      .filter(
                          device -> findOneMore(Objects.requireNonNull(given.get(device)), asked))
                      .findFirst());
      found.ifPresent(device -> given.put(device, ask));
      return found.isPresent();
    }

    long count(Ask ask) {
      return given.values().stream().filter(ask::equals).count();
    }
  }

  private final List<Ask> asks = new ArrayList<>();

  DeviceRequest(TaskGroup group) {
    group.tasks().stream()
        .sorted(Comparator.comparing(Task::name))
        .forEach(task ->
            task.resources().devices().stream()
                .sorted(Comparator.comparing(Device::toString))
                .forEach(block -> asks.add(new Ask(task.name(), block))));
  }

  /** What the node would lack even if nothing else ran there. */
  Optional<Obstacle> lackedBy(Node node) {
    if (asks.isEmpty()) {
      return Optional.empty();
    }
    var matching = new Matching(node, node.profile().capacity().devices());
    return matching.unmet.map(ask ->
        Obstacle.filtered(
            "missing devices",
            "needs %d of \"%s\", and the node has %d that would do"
                .formatted(ask.block.count(), ask.block.name(), matching.count(ask))));
  }

  /** What others hold of that, once the node's stopping allocations have exited. */
  Optional<Obstacle> shortage(Candidate candidate) {
    if (asks.isEmpty() || lackedBy(candidate.node()).isPresent()) {
      return Optional.empty();
    }
    Matching matching = matchFree(candidate);
    return matching.unmet.map(ask ->
        Obstacle.exhausted(
            DIMENSION + ask.block.name(),
            "needs %d, %d free".formatted(ask.block.count(), matching.count(ask))));
  }

  /** By task, on a node that has no {@link #shortage}. */
  Map<String, List<Grant.DeviceShare>> grant(Candidate candidate) {
    // Looking for free devices reads all of a node's claims.
    if (asks.isEmpty()) {
      return Map.of();
    }
    Map<String, List<Grant.DeviceShare>> byTask = new HashMap<>();
    matchFree(candidate)
        .given
        .forEach((device, ask) ->
            byTask
                .computeIfAbsent(ask.task, _ -> new ArrayList<>())
                .add(
                    new Grant.DeviceShare(
                        device.id(), device.vendor(), device.type(), device.model())));
    return byTask;
  }

  /** What they add to the node's preference, in hundredths of a weight: each block's average. */
  long bonus(Candidate candidate) {
    return asks.isEmpty()
        ? 0
        : matchFree(candidate).given.entrySet().stream()
            .mapToLong(each ->
                100L
                    * each.getValue().weight(each.getKey(), candidate.node())
                    / each.getValue().block.count())
            .sum();
  }

  /** Idle devices come before those that would mean waiting for a stopping allocation. */
  private Matching matchFree(Candidate candidate) {
    NodeClaims claims = candidate.claims();
    return new Matching(
        candidate.node(),
        candidate.capacity().devices().stream()
            .filter(device -> claims.onDevice(device.id()).stream().allMatch(Claim::stopping))
            .sorted(Comparator.comparingInt(device -> claims.onDevice(device.id()).size()))
            .toList());
  }

  boolean isEmpty() {
    return asks.isEmpty();
  }
}

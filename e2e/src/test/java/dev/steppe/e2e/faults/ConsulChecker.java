package dev.steppe.e2e.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Checks Consul's answers: an instance that has passed stays passing until its allocation ends. */
final class ConsulChecker {
  enum Health {
    PASSING,
    NOT_YET_PROBED,
    FAILING,
    /** Registered without its check, which Consul counts as passing. */
    UNCHECKED,
    ABSENT
  }

  /** How long a sync loop may act on having read a new check as critical. */
  private static final Duration ONE_ROUND = Duration.ofSeconds(10);

  private record Sighting(Instant at, Map<String, Health> byAllocation) {}

  private final InvariantChecker history;
  private final Outages outages;
  private final Queue<Sighting> unchecked = new ConcurrentLinkedQueue<>();
  private final Map<String, Instant> firstPassed = new HashMap<>();
  private volatile Map<String, Health> latest = Map.of();
  private int checked;

  ConsulChecker(InvariantChecker history, Outages outages) {
    this.history = history;
    this.outages = outages;
  }

  void saw(Instant at, Map<String, Health> byAllocation) {
    unchecked.add(new Sighting(at, byAllocation));
    latest = byAllocation;
  }

  /** As last seen. A feed that has stopped would leave nothing to check, and shows only here. */
  Set<String> passing() {
    return latest.entrySet().stream()
        .filter(one -> one.getValue() == Health.PASSING)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** Call it only when the history is known up to that time. */
  void checkUntil(Instant time) {
    while (!unchecked.isEmpty() && !unchecked.element().at().isAfter(time)) {
      check(unchecked.remove());
      checked++;
    }
  }

  int checked() {
    return checked;
  }

  private void check(Sighting sighting) {
    sighting
        .byAllocation()
        .forEach((allocation, health) -> {
          if (health == Health.PASSING) {
            firstPassed.putIfAbsent(allocation, sighting.at());
          }
        });
    firstPassed.keySet().removeIf(allocation -> history.hadEnded(allocation, sighting.at()));
    firstPassed.forEach((allocation, since) -> {
      Health health = sighting.byAllocation().getOrDefault(allocation, Health.ABSENT);
      Violation.unless(
          isSound(health, since, sighting.at()),
          "The instance of %s flapped: it was %s at %s",
          allocation,
          health,
          sighting.at());
    });
  }

  /** An edit takes a critical check out and adds it again, and an unprobed one is critical. */
  private boolean isSound(Health health, Instant firstPass, Instant at) {
    return switch (health) {
      case PASSING -> true;
      case NOT_YET_PROBED -> outages.excusesUnprobed(at);
      case UNCHECKED -> outages.excusesUnprobed(at) || at.isBefore(firstPass.plus(ONE_ROUND));
      case FAILING, ABSENT -> false;
    };
  }
}

package dev.steppe.e2e.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** When the run itself had an agent or Consul away. Nothing else excuses anything. */
final class Outages {
  static final String CONSUL = "consul";

  /** The rest of a period can go on the wait for a heartbeat's turn, and on one silent server. */
  private static final Duration HALF_A_PERIOD = FaultCluster.HEARTBEAT_PERIOD.dividedBy(2);

  private static final Duration FIRST_PROBES = Duration.ofSeconds(10);

  private record Outage(String who, Instant from, Instant until) {
    boolean covers(String name, Instant at, Duration aftermath) {
      return who.equals(name) && !at.isBefore(from) && !at.minus(aftermath).isAfter(until);
    }
  }

  private final List<Outage> all = new ArrayList<>();

  synchronized void left(String who, Instant at) {
    all.add(new Outage(who, at, Instant.MAX));
  }

  synchronized void returned(String who, Instant at) {
    all.replaceAll(one ->
        one.who().equals(who) && one.until().equals(Instant.MAX)
            ? new Outage(who, one.from(), at)
            : one);
  }

  /** Whether the node's own agent had been away for over half a heartbeat period. */
  synchronized boolean excusesLoss(String node, Instant at) {
    return all.stream()
        .filter(one -> one.covers(node, at, HALF_A_PERIOD))
        .anyMatch(
            one -> Stream.of(at, one.until()).allMatch(one.from().plus(HALF_A_PERIOD)::isBefore));
  }

  /** Whether Consul had just been restarted, and may not have probed its checks yet. */
  synchronized boolean excusesUnprobed(Instant at) {
    return all.stream().anyMatch(one -> one.covers(CONSUL, at, FIRST_PROBES));
  }
}

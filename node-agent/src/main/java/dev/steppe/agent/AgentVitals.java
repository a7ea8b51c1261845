package dev.steppe.agent;

import dev.steppe.agent.allocation.NodeAllocations;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.link.ServerLink;
import dev.steppe.agent.storage.DiskSpace;
import dev.steppe.agent.usage.ClientMetrics;
import dev.steppe.core.cluster.Report;
import dev.steppe.sync.monitor.Monitor;
import dev.steppe.wire.cluster.MetricsSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What an agent tells those who monitor it. */
record AgentVitals(
    UUID node,
    ServerLink link,
    DiskSpace disk,
    NodeAllocations allocations,
    LocalConsulAgent consul)
    implements Monitor.Subject {
  /** One late heartbeat is no fault. */
  private static final Duration LATE = Duration.ofSeconds(10);

  @Override
  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (link.isFenced()) {
      problems.add("another agent has taken this node over");
    } else if (!link.hasRegistered() || link.silence().compareTo(LATE) > 0) {
      problems.add("no server takes its heartbeats");
    }
    disk.problem().ifPresent(problems::add);
    return problems;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    List<Gauge.Builder<?>> gauges =
        new ArrayList<>(
            List.of(
                gauge(
                    "server.silence.seconds",
                    "How long a heartbeat has been overdue",
                    () -> link.silence().toSeconds()),
                gauge("disk.free.bytes", "Room on the data folder's disk", disk::freeBytes),
                gauge("disk.size.bytes", "The size of that disk", disk::totalBytes),
                flag(
                    "disk.full",
                    "Whether that disk keeps the node from taking work",
                    () -> disk.problem().isPresent()),
                flag(
                    "consul.failing",
                    "Whether the node's Consul failed its last request",
                    consul::isFailing)));
    for (Report.Status status : Report.Status.values()) {
      gauges.add(
          gauge("allocations", "Allocations on the node", () -> allocations.count(status))
              .tag("status", status.name().toLowerCase(Locale.ROOT)));
    }
    for (String driver : allocations.node().drivers().keySet()) {
      gauges.add(
          flag("driver.healthy", "Whether the node offers the driver", () -> offers(driver))
              .tag("driver", driver));
    }
    gauges.forEach(gauge -> gauge.register(registry));
  }

  @Override
  public Optional<MetricsSummary> nomadMetrics(boolean eachTask)
      throws IOException, InterruptedException {
    return Optional.of(ClientMetrics.measure(node, allocations, eachTask));
  }

  private boolean offers(String driver) {
    return Objects.requireNonNull(allocations.node().drivers().get(driver)).healthy();
  }

  private static Gauge.Builder<?> flag(String name, String description, BooleanSupplier value) {
    return gauge(name, description, () -> value.getAsBoolean() ? 1 : 0);
  }

  private static Gauge.Builder<?> gauge(String name, String description, Supplier<Number> value) {
    return Gauge.builder("steppe.agent." + name, value).description(description);
  }
}

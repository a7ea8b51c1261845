package dev.steppe.agent.link;

import dev.steppe.core.cluster.Report;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** The reports that no server has yet. Only an allocation's latest is kept. */
public final class Outbox {
  /** Keeps a batch well inside the servers' limit on a request. */
  private static final int MAX_BATCH = 100;

  private final Map<UUID, Report> pending = new LinkedHashMap<>();

  public synchronized void put(UUID allocation, Report report) {
    pending.put(allocation, report);
    notifyAll();
  }

  /** Waits until every report has been delivered, or the time is up. */
  public synchronized void awaitEmpty(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!pending.isEmpty() && System.nanoTime() - deadline < 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  /** The oldest reports, which stay here until they are {@link #delivered}. */
  synchronized Map<UUID, Report> awaitBatch() throws InterruptedException {
    while (pending.isEmpty()) {
      wait();
    }
    Map<UUID, Report> batch = new LinkedHashMap<>();
    pending.entrySet().stream().limit(MAX_BATCH).forEach(e -> batch.put(e.getKey(), e.getValue()));
    return batch;
  }

  synchronized void delivered(Map<UUID, Report> batch) {
    batch.forEach((allocation, report) -> {
      Report latest = pending.remove(allocation);
      if (latest != null && !latest.equals(report)) {
        pending.put(allocation, latest);
      }
    });
    notifyAll();
  }
}

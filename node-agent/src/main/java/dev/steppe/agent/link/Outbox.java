package dev.steppe.agent.link;

import dev.steppe.core.cluster.Report;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The reports that no server has yet. Only an allocation's latest is kept.
 *
 * <p>A report that only says that an allocation has arrived is held back for a moment. Most tasks
 * start within that time, and then the servers have one report to commit instead of two.
 */
public final class Outbox {
  /** Keeps a batch well inside the servers' limit on a request. */
  private static final int MAX_BATCH = 100;

  private static final Duration RECEIPT_DELAY = Duration.ofSeconds(1);

  private record Pending(Report report, long dueNanos) {}

  private final Duration receiptDelay;
  private final Map<UUID, Pending> pending = new LinkedHashMap<>();

  public Outbox() {
    this(RECEIPT_DELAY);
  }

  Outbox(Duration receiptDelay) {
    this.receiptDelay = receiptDelay;
  }

  public synchronized void put(UUID allocation, Report report) {
    boolean receipt = report.sequence() == 1 && report.status() == Report.Status.PENDING;
    long delay = receipt ? receiptDelay.toNanos() : 0;
    pending.put(allocation, new Pending(report, System.nanoTime() + delay));
    notifyAll();
  }

  /** Waits until every report has been delivered, or the time is up. */
  public synchronized void awaitEmpty(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!pending.isEmpty() && System.nanoTime() - deadline < 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  /** The oldest reports that are due, which stay here until they are {@link #delivered}. */
  synchronized Map<UUID, Report> awaitBatch() throws InterruptedException {
    while (true) {
      long now = System.nanoTime();
      long untilNext = Long.MAX_VALUE;
      Map<UUID, Report> batch = new LinkedHashMap<>();
      for (var entry : pending.entrySet()) {
        long untilDue = entry.getValue().dueNanos() - now;
        untilNext = Math.min(untilNext, untilDue);
        if (untilDue <= 0 && batch.size() < MAX_BATCH) {
          batch.put(entry.getKey(), entry.getValue().report());
        }
      }
      if (!batch.isEmpty()) {
        return batch;
      }
      TimeUnit.NANOSECONDS.timedWait(this, untilNext);
    }
  }

  synchronized void delivered(Map<UUID, Report> batch) {
    batch.forEach((allocation, report) -> {
      Pending latest = pending.remove(allocation);
      if (latest != null && !latest.report().equals(report)) {
        pending.put(allocation, latest);
      }
    });
    notifyAll();
  }
}

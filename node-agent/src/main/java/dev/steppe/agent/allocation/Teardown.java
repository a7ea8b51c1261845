package dev.steppe.agent.allocation;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives back what an allocation held on its node, in the background and one attempt at a time. */
final class Teardown {
  private static final Logger log = LoggerFactory.getLogger(Teardown.class);

  private final AllocationResources surroundings;
  private final TaskProcesses processes;
  private final Neighbours neighbours;
  private final Executor threads;
  private boolean underWay;

  Teardown(
      AllocationResources surroundings,
      TaskProcesses processes,
      Neighbours neighbours,
      Executor threads) {
    this.surroundings = surroundings;
    this.processes = processes;
    this.neighbours = neighbours;
    this.threads = threads;
  }

  /** Does nothing if it is under way or done. */
  synchronized void begin(Supplier<List<Run>> lastRuns) {
    if (surroundings.inUse() && !underWay) {
      underWay = true;
      List<Run> runs = lastRuns.get();
      threads.execute(() -> attempt(runs));
    }
  }

  private void attempt(List<Run> lastRuns) {
    try {
      processes.release(lastRuns);
      neighbours.oneEnded();
    } catch (IOException | RuntimeException e) {
      log.warn("Cannot tear down {} yet: {}", lastRuns.getFirst().allocation().id(), e.toString());
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
    synchronized (this) {
      underWay = false;
    }
  }
}

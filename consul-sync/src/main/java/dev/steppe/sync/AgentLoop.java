package dev.steppe.sync;

import dev.steppe.consul.ConsulClient;
import dev.steppe.consul.ConsulException;
import dev.steppe.core.service.ServiceIds;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.backoff.BackOffExecution;

/** Runs one agent's rounds: at once when the job or Consul changes, and now and then besides. */
public final class AgentLoop {
  private static final Logger log = LoggerFactory.getLogger(AgentLoop.class);

  /** An agent's own lists cannot be waited on, and the catalog may be down or closed to us. */
  private static final Duration POLL = Duration.ofSeconds(2);

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private final String agent;
  private final AgentAdapter consul;
  private final AgentSync sync;
  private final PollingLoop rounds;
  private final List<PollingLoop> watches;
  private volatile boolean unanswered;
  private int failures;
  private BackOffExecution pauses = WriteBackOff.pauses(LONGEST_PAUSE);

  /** {@code agent} names it in the log. */
  public AgentLoop(String agent, ConsulClient client, SyncStore store, ServiceIds ids) {
    this.agent = agent;
    consul = new AgentAdapter(client);
    sync = new AgentSync(consul, store, ids);
    rounds = new PollingLoop("consul-sync " + agent, this::round);
    watches =
        Arrays.stream(ConsulClient.NodeFeed.values())
            .map(feed -> new PollingLoop("consul-watch " + agent, new Watch(feed)::await))
            .toList();
  }

  public void start() {
    rounds.start();
    watches.forEach(PollingLoop::start);
  }

  public void wake() {
    rounds.wake();
  }

  public void stop() {
    rounds.stop();
    watches.forEach(PollingLoop::interrupt);
  }

  public void join() {
    rounds.join();
  }

  /** Whether it has stopped, and will write no more. */
  public boolean hasEnded() {
    return rounds.hasEnded();
  }

  /** Whether Consul has not answered in two rounds or more. */
  public boolean isUnanswered() {
    return unanswered;
  }

  private Duration round() {
    try {
      Duration pause = syncOrReport();
      if (failures > 0) {
        log.info("Syncing Consul at {} again", agent);
        pauses = WriteBackOff.pauses(LONGEST_PAUSE);
      }
      failures = 0;
      unanswered = false;
      return pause;
    } catch (RuntimeException e) {
      if (++failures == 2 && rounds.isRunning()) {
        String why =
            e instanceof ConsulException
                ? e.getMessage()
                : NestedExceptionUtils.getMostSpecificCause(e).toString();
        log.warn("Cannot sync Consul at {}, and will keep trying: {}", agent, why);
      }
      return Duration.ofMillis(pauses.nextBackOff());
    }
  }

  private Duration syncOrReport() {
    try {
      return sync.round()
          .map(next -> Duration.between(Instant.now(), next))
          .filter(pause -> pause.compareTo(POLL) < 0)
          .orElse(POLL);
    } catch (ConsulException e) {
      // One failure may be no more than a pooled connection that the agent had closed.
      if (failures > 0 && rounds.isRunning()) {
        unanswered = !e.answered();
        sync.reportUnreachable(e.getMessage());
      }
      throw e;
    }
  }

  /** Wakes the rounds when the catalog changes, so that an outside edit is copied in time. */
  private final class Watch {
    /** Keeps a busy node, whose index moves all the time, from taking a whole core. */
    private static final Duration MIN_INTERVAL = Duration.ofMillis(20);

    private final ConsulClient.NodeFeed feed;
    private long index;

    Watch(ConsulClient.NodeFeed feed) {
      this.feed = feed;
    }

    Duration await() {
      try {
        long next = consul.await(feed, index);
        boolean changed = next != index;
        index = next;
        if (changed) {
          wake();
        }
        return next > 0 ? MIN_INTERVAL : POLL;
      } catch (RuntimeException e) {
        // A Consul that comes back empty counts from the start again.
        index = 0;
        return POLL;
      }
    }
  }
}

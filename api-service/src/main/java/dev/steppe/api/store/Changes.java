package dev.steppe.api.store;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Lets a reader wait for a topic to change. Waiting holds a thread, never a connection. */
@Component
public class Changes {
  private static final String CHANNEL = "steppe_changes";
  private static final long FIRST_INDEX = 1;

  /** PostgreSQL's limit is 8,000 bytes, and a character takes at most three. */
  private static final int MAX_PAYLOAD_CHARS = 2600;

  /** Catches a change whose notification was lost. */
  private static final Duration SLOW_POLL = Duration.ofSeconds(10);

  private final JdbcClient jdbc;
  private final Map<String, Set<Semaphore>> waiters = new ConcurrentHashMap<>();
  private volatile boolean closing;

  Changes(JdbcClient jdbc, Notifications notifications) {
    this.jdbc = jdbc;
    notifications.subscribe(CHANNEL, this::wake);
  }

  /** The last commit that touched the topic. Take it before reading, so no change is missed. */
  public long index(Topic topic) {
    return jdbc.sql("SELECT last_index FROM topic WHERE name = ?")
        .param(topic.name())
        .query(Long.class)
        .optional()
        .orElse(FIRST_INDEX);
  }

  /** Waits until the topic's index passes {@code seen} or the time is up, and returns the index. */
  public long await(Topic topic, long seen, Duration wait) {
    if (seen < FIRST_INDEX) {
      return index(topic);
    }
    var signal = new Semaphore(0);
    waiters.compute(
        topic.name(),
        (_, others) -> {
          Set<Semaphore> all = others == null ? ConcurrentHashMap.newKeySet() : others;
          all.add(signal);
          return all;
        });
    try {
      return awaitSignalled(topic, seen, System.nanoTime() + wait.toNanos(), signal);
    } finally {
      waiters.computeIfPresent(
          topic.name(),
          (_, all) -> {
            all.remove(signal);
            return all.isEmpty() ? null : all;
          });
    }
  }

  private long awaitSignalled(Topic topic, long seen, long deadline, Semaphore signal) {
    while (true) {
      signal.drainPermits();
      long index = index(topic);
      long left = deadline - System.nanoTime();
      if (index > seen || left <= 0 || closing) {
        return index;
      }
      try {
        boolean _ = signal.tryAcquire(Math.min(left, SLOW_POLL.toNanos()), TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return index;
      }
    }
  }

  void publish(Commit commit) {
    if (commit.touched().isEmpty()) {
      return;
    }
    String[] names = commit.touched().stream().map(Topic::name).toArray(String[]::new);
    String payload = String.join("\n", names);
    jdbc.sql(
            """
            WITH touched AS (
              INSERT INTO topic SELECT unnest(?::text[]), ?, now()
              ON CONFLICT (name) DO UPDATE SET last_index = excluded.last_index, touched_at = now())
            SELECT pg_notify(?, ?)\
            """)
        .params(
            names,
            commit.index(),
            CHANNEL,
            payload.length() > MAX_PAYLOAD_CHARS ? Notifications.ANYTHING : payload)
        .query()
        .listOfRows();
  }

  private void wake(String payload) {
    if (payload.equals(Notifications.ANYTHING)) {
      waiters.values().forEach(all -> all.forEach(Semaphore::release));
    } else {
      payload
          .lines()
          .forEach(name -> waiters.getOrDefault(name, Set.of()).forEach(Semaphore::release));
    }
  }

  /** Answers every waiting reader, so that none holds up a graceful shutdown. */
  @EventListener(ContextClosedEvent.class)
  void releaseAll() {
    closing = true;
    wake(Notifications.ANYTHING);
  }
}

package dev.steppe.api.platform.watch;

import dev.steppe.api.platform.overload.ActiveRequest;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The readers that wait on this server, by the name of their topic. */
final class Waiters {
  /** One reader, which waits for an index beyond the one that it has seen. */
  final class Waiter implements AutoCloseable {
    private final String topic;
    private final long seen;
    private final AtomicLong latest = new AtomicLong();
    private final CountDownLatch over = new CountDownLatch(1);

    private Waiter(String topic, long seen) {
      this.topic = topic;
      this.seen = seen;
    }

    void tell(long index) {
      latest.accumulateAndGet(index, Math::max);
      if (index > seen) {
        over.countDown();
      }
    }

    /** Returns the highest index that it was told of. */
    long await(Duration wait) {
      try {
        boolean _ =
            released || ActiveRequest.await(wait, nanos -> over.await(nanos, TimeUnit.NANOSECONDS));
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
      return latest.get();
    }

    @Override
    public void close() {
      byTopic.computeIfPresent(
          topic,
          (_, all) -> {
            all.remove(this);
            return all.isEmpty() ? null : all;
          });
    }
  }

  private final Map<String, Set<Waiter>> byTopic = new ConcurrentHashMap<>();
  private volatile boolean released;

  Waiter add(String topic, long seen) {
    var waiter = new Waiter(topic, seen);
    byTopic.compute(
        topic,
        (_, others) -> {
          Set<Waiter> all = others == null ? ConcurrentHashMap.newKeySet() : others;
          all.add(waiter);
          return all;
        });
    return waiter;
  }

  /** Says that a commit with this index has touched the topic. */
  void tell(String topic, long index) {
    byTopic.getOrDefault(topic, Set.of()).forEach(waiter -> waiter.tell(index));
  }

  Set<String> topics() {
    return Set.copyOf(byTopic.keySet());
  }

  /** Ends every wait, and those to come. */
  void releaseAll() {
    released = true;
    byTopic.values().forEach(all -> all.forEach(waiter -> waiter.over.countDown()));
  }
}

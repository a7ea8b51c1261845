package dev.steppe.api.platform.watch;

import dev.steppe.api.platform.overload.ActiveRequest;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The readers that wait on this server, by the name of their topic. */
final class Waiters {
  /** One reader, which waits for an index beyond the one that it has seen. */
  final class Waiter {
    private final String topic;
    private final long seen;
    private final AtomicLong latest = new AtomicLong();
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    private Waiter(String topic, long seen) {
      this.topic = topic;
      this.seen = seen;
    }

    void tell(long index) {
      latest.accumulateAndGet(index, Math::max);
      if (index > seen) {
        over.complete(true);
      }
    }

    /** Returns the highest index that it was told of. */
    long await(Duration wait) {
      try {
        boolean _ = ActiveRequest.await(wait, ActiveRequest.within(over));
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      } finally {
        end();
      }
      return latest.get();
    }

    /** As {@link #await}, by {@link ActiveRequest#park}. */
    long park(Duration wait) {
      ActiveRequest.park(wait, over);
      return latest.get();
    }

    void end() {
      over.complete(false);
    }

    private void leave() {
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
    var _ = waiter.over.thenRun(waiter::leave);
    if (released) {
      waiter.end();
    }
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
    byTopic.values().forEach(all -> all.forEach(Waiter::end));
  }
}

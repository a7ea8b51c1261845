package dev.steppe.agent.template;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Keeps one blocking query open for each thing that any of the node's templates reads. */
final class Watches {
  private static final Logger log = LoggerFactory.getLogger(Watches.class);
  private static final Duration BETWEEN_QUERIES = Duration.ofMillis(100);
  private static final long FIRST_RETRY_MILLIS = 250;
  private static final long LONGEST_RETRY_MILLIS = 5000;

  /** The last answer, which outlasts any failure, and what is wrong now, if anything. */
  record State(Optional<JsonNode> answer, String trouble) {
    static final State ASKING = new State(Optional.empty(), "");
  }

  /** One origin, and those who follow it. */
  static final class Watch {
    private final Origin origin;
    private final Set<Semaphore> followers = ConcurrentHashMap.newKeySet();
    private final FutureTask<Void> work = new FutureTask<>(this::run, null);
    private volatile State state = State.ASKING;

    private Watch(Origin origin) {
      this.origin = origin;
    }

    State state() {
      return state;
    }

    private void run() {
      try {
        long index = 0;
        long retryMillis = FIRST_RETRY_MILLIS;
        while (true) {
          Optional<Origin.Reply> reply = read(index);
          // After a failure the other side may have started afresh, with lower indexes.
          index = reply.map(Origin.Reply::index).orElse(0L);
          if (reply.isPresent()) {
            retryMillis = FIRST_RETRY_MILLIS;
            Thread.sleep(index == 0 ? origin.pollInterval() : BETWEEN_QUERIES);
          } else {
            Thread.sleep(ThreadLocalRandom.current().nextLong(retryMillis / 2, retryMillis));
            retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
          }
        }
      } catch (InterruptedException unwanted) {
        Thread.currentThread().interrupt();
      }
    }

    private Optional<Origin.Reply> read(long index) throws InterruptedException {
      try {
        Origin.Reply reply = origin.read(index);
        publish(new State(Optional.of(reply.data()), ""));
        return Optional.of(reply);
      } catch (IOException | RuntimeException e) {
        // A parser's message could quote the answer.
        String trouble =
            e instanceof IOException
                ? String.valueOf(e.getMessage())
                : "The answer cannot be read (%s)".formatted(e.getClass().getSimpleName());
        if (state.trouble().isEmpty() && !work.isCancelled()) {
          log.warn("Templates keep their last result: {}", trouble);
        }
        publish(new State(state.answer(), trouble));
        return Optional.empty();
      }
    }

    private void publish(State next) {
      if (!next.equals(state)) {
        state = next;
        followers.forEach(Semaphore::release);
      }
    }
  }

  private final Executor threads;
  private final Map<Origin, Watch> open = new HashMap<>();

  Watches(Executor threads) {
    this.threads = threads;
  }

  /** From now on, {@code news} is released whenever the watch's state changes. */
  synchronized Watch join(Origin origin, Semaphore news) {
    Watch watch = open.computeIfAbsent(origin, Watch::new);
    watch.followers.add(news);
    if (watch.followers.size() == 1) {
      threads.execute(watch.work);
    }
    return watch;
  }

  synchronized void leave(Watch watch, Semaphore news) {
    watch.followers.remove(news);
    if (watch.followers.isEmpty()) {
      open.remove(watch.origin, watch);
      watch.work.cancel(true);
    }
  }
}

package dev.steppe.agent.template;

import dev.steppe.agent.concurrent.Threads;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.backoff.BackOffExecution;
import org.springframework.util.backoff.ExponentialBackOff;
import tools.jackson.databind.JsonNode;

/** Keeps one blocking query open for each thing that any of the node's templates reads. */
final class Watches {
  private static final Logger log = LoggerFactory.getLogger(Watches.class);
  private static final Duration BETWEEN_QUERIES = Duration.ofMillis(100);
  private static final ExponentialBackOff RETRY = new ExponentialBackOff(250, 2);

  static {
    RETRY.setMaxInterval(5000);
    RETRY.setJitter(125);
  }

  /** The last answer, which outlasts any failure, and what is wrong now, if anything. */
  record State(Optional<JsonNode> answer, @Nullable Instant replacedEnds, String error) {
    static final State ASKING = new State(Optional.empty(), null, "");
  }

  /** One dependency, and those who follow it. */
  static final class Watch {
    private final Dependency dependency;
    private final Set<Semaphore> followers = ConcurrentHashMap.newKeySet();
    private final Future<?> work;
    private volatile State state = State.ASKING;

    private Watch(Dependency dependency, Threads threads) {
      this.dependency = dependency;
      this.work = threads.submit(this::run);
    }

    State state() {
      return state;
    }

    private void run() throws InterruptedException {
      long index = 0;
      BackOffExecution retry = RETRY.start();
      while (true) {
        Optional<Dependency.Reply> reply = read(index);
        // After a failure the other side may have started afresh, with lower indexes.
        index = reply.map(Dependency.Reply::index).orElse(0L);
        if (reply.isPresent()) {
          retry = RETRY.start();
          Thread.sleep(index == 0 ? dependency.pollInterval() : BETWEEN_QUERIES);
        } else {
          Thread.sleep(retry.nextBackOff());
        }
      }
    }

    private Optional<Dependency.Reply> read(long index) throws InterruptedException {
      try {
        Dependency.Reply reply = dependency.read(index);
        publish(new State(Optional.of(reply.data()), reply.replacedEnds(), ""));
        return Optional.of(reply);
      } catch (IOException | RuntimeException e) {
        // A parser's message could quote the answer.
        String error =
            e instanceof IOException
                ? String.valueOf(e.getMessage())
                : "The answer cannot be read (%s)".formatted(e.getClass().getSimpleName());
        if (state.error().isEmpty() && !Thread.currentThread().isInterrupted()) {
          log.warn("Templates keep their last result: {}", error);
        }
        publish(new State(state.answer(), state.replacedEnds(), error));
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

  private final Threads threads;
  private final Map<Dependency, Watch> open = new HashMap<>();

  Watches(Threads threads) {
    this.threads = threads;
  }

  /** From now on, {@code changes} is released whenever the watch's state changes. */
  synchronized Watch join(Dependency dependency, Semaphore changes) {
    Watch watch = open.computeIfAbsent(dependency, _ -> new Watch(dependency, threads));
    watch.followers.add(changes);
    return watch;
  }

  synchronized void leave(Watch watch, Semaphore changes) {
    watch.followers.remove(changes);
    if (watch.followers.isEmpty()) {
      open.remove(watch.dependency, watch);
      watch.work.cancel(true);
    }
  }
}

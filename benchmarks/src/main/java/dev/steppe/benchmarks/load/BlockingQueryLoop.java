package dev.steppe.benchmarks.load;

import dev.steppe.client.ApiQuery;
import java.time.Duration;

/** A client that keeps one blocking query open. */
final class BlockingQueryLoop {
  private static final Duration WAIT = Duration.ofMinutes(5);

  private final String subject;
  private final ApiQuery<?> query;
  private volatile long index;

  /** Reads once. {@code subject} is the ID of the job or node. */
  BlockingQueryLoop(String subject, ApiQuery<?> query) {
    this.subject = subject;
    this.query = query;
    this.index = query.fetch().index();
  }

  void start(ClientThreads clients) {
    clients.repeat(() -> index = query.await(index, WAIT).index());
  }

  String subject() {
    return subject;
  }

  /** The index of the last answer. */
  long index() {
    return index;
  }
}

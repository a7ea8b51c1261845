package dev.steppe.api.platform.web;

import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;

/** Blocking reads: wait for a topic to pass the client's index, then read. */
@Component
public class BlockingReads {
  private final Topics topics;

  BlockingReads(Topics topics) {
    this.topics = topics;
  }

  /** Answers with what {@code read} gives once the wait is over. */
  public <T> ResponseEntity<T> answer(ReadQuery query, Topic topic, Supplier<T> read) {
    long index = await(query, topic);
    return Responses.at(index, read.get());
  }

  /**
   * Answers once one object has changed, though its topic stands for more. Nomad's CLI prints a
   * deployment each time that it is answered, changed or not.
   */
  public <T> ResponseEntity<T> answerOnChange(
      ReadQuery query, Topic topic, Supplier<T> read, ToLongFunction<T> modifyIndex) {
    long deadline = System.nanoTime() + query.maxWait().toNanos();
    long seen = query.index();
    while (true) {
      long index = topics.park(topic, seen, Duration.ofNanos(deadline - System.nanoTime()));
      T found = read.get();
      long modified = modifyIndex.applyAsLong(found);
      boolean waitIsOver = index <= seen || deadline - System.nanoTime() <= 0;
      if (modified > query.index() || waitIsOver) {
        return Responses.at(modified, found);
      }
      seen = index;
    }
  }

  /** Answers with a page of what {@code read} gives, in the order of {@code cursor}. */
  public <T> ResponseEntity<List<T>> list(
      ListQuery query, Topic topic, Supplier<List<T>> read, Function<T, String> cursor) {
    long index = await(query.read(), topic);
    return query.page(index, read.get(), cursor);
  }

  /** Waits, and gives the index to answer with. Call it before reading. */
  public long await(ReadQuery query, Topic topic) {
    return topics.park(topic, query.index(), query.maxWait());
  }
}

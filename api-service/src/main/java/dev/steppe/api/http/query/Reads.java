package dev.steppe.api.http.query;

import dev.steppe.api.store.Changes;
import dev.steppe.api.store.Topic;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;

/** Blocking reads: wait for a topic to pass the client's index, then read. */
@Component
public class Reads {
  private final Changes changes;

  Reads(Changes changes) {
    this.changes = changes;
  }

  /** Answers with what {@code read} gives once the wait is over. */
  public <T> ResponseEntity<T> answer(ReadQuery query, Topic topic, Supplier<T> read) {
    long index = await(query, topic);
    return Answers.at(index, read.get());
  }

  /** Answers with a page of what {@code read} gives, in the order of {@code cursor}. */
  public <T> ResponseEntity<List<T>> list(
      ListQuery query, Topic topic, Supplier<List<T>> read, Function<T, String> cursor) {
    long index = await(query.read(), topic);
    return query.page(index, read.get(), cursor);
  }

  /** Waits, and gives the index to answer with. Call it before reading. */
  public long await(ReadQuery query, Topic topic) {
    return changes.await(topic, query.index(), query.maxWait());
  }
}

package dev.steppe.api.platform.db;

import dev.steppe.api.platform.watch.Topic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** One transaction under the commit lock. What it reads stays true until it ends. */
public final class Commit {
  private final long index;
  private final Instant now;
  private final Set<Topic> touched = new LinkedHashSet<>();
  private final List<Event> events = new ArrayList<>();

  private final Map<String, List<@Nullable Object[]>> queued = new LinkedHashMap<>();
  private final JdbcTemplate jdbc;

  Commit(JdbcTemplate jdbc, long index, Instant now) {
    this.jdbc = jdbc;
    this.index = index;
    this.now = now;
  }

  public long index() {
    return index;
  }

  public Instant now() {
    return now;
  }

  /** Wakes whoever waits on these topics, once the transaction has committed. */
  public void touch(Topic... topics) {
    Collections.addAll(touched, topics);
  }

  /** Tells the event stream of a change, once the transaction has committed. */
  public void announce(Event event) {
    events.add(event);
  }

  /**
   * Holds a write back, to be sent with all others of the same SQL. It is not seen, even by this
   * commit, until {@link #flush}.
   */
  public void queue(String sql, @Nullable Object... arguments) {
    queued.computeIfAbsent(sql, _ -> new ArrayList<>()).add(arguments);
  }

  /** Sends the queued writes. The end of the commit does so too. */
  public void flush() {
    queued.forEach(jdbc::batchUpdate);
    queued.clear();
  }

  List<Event> events() {
    return events;
  }

  Set<Topic> touched() {
    return touched;
  }
}

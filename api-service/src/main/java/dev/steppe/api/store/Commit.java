package dev.steppe.api.store;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One transaction under the commit lock. What it reads stays true until it ends. */
public final class Commit {
  private final long index;
  private final Instant now;
  private final Set<Topic> touched = new LinkedHashSet<>();
  private final List<Event> events = new ArrayList<>();

  Commit(long index, Instant now) {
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

  List<Event> events() {
    return events;
  }

  Set<Topic> touched() {
    return touched;
  }
}

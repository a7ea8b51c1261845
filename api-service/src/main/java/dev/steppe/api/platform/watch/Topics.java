package dev.steppe.api.platform.watch;

import dev.steppe.api.platform.background.BackgroundWork;
import dev.steppe.api.platform.background.Loop;
import dev.steppe.api.platform.overload.SharedStatement;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Lets a reader wait for a topic to change. Waiting holds no connection. */
@Component
public class Topics implements BackgroundWork {
  private static final String CHANNEL = "steppe_changes";
  private static final long FIRST_INDEX = 1;

  /** PostgreSQL's limit is 8,000 bytes, and a character takes at most three. */
  private static final int MAX_PAYLOAD_CHARS = 2600;

  /** Catches a change whose notification was lost. */
  private static final Duration SLOW_POLL = Duration.ofSeconds(10);

  private final JdbcClient jdbc;
  private final Waiters waiters = new Waiters();
  private final SharedStatement<String, Long> indexes =
      SharedStatement.of("topics", this::readIndexes);
  private final Loop poll = new Loop("changes", this::pollAwaited);

  Topics(JdbcClient jdbc, Notifications notifications) {
    this.jdbc = jdbc;
    notifications.subscribe(CHANNEL, this::receive);
  }

  /** The last commit that touched the topic. Take it before reading, so no change is missed. */
  public long index(Topic topic) {
    return indexes.ask(topic.name());
  }

  private List<Long> readIndexes(List<String> names) {
    Map<String, Long> found = new HashMap<>();
    readEach(names, found::put);
    return names.stream().map(name -> found.getOrDefault(name, FIRST_INDEX)).toList();
  }

  private void readEach(Collection<String> names, BiConsumer<String, Long> reader) {
    RowCallbackHandler each = row -> reader.accept(row.getString(1), row.getLong(2));
    jdbc.sql("SELECT name, last_index FROM topic WHERE name = ANY (?)")
        .param(names.toArray(String[]::new))
        .query(each);
  }

  /** As {@link #index}, for something that is to be kept. */
  public TopicVersion version(Topic topic) {
    return jdbc.sql(
            "SELECT coalesce((SELECT last_index FROM topic WHERE name = ?), 1), greatest(pg_postmaster_start_time(), began_at) FROM commit_index")
        .param(topic.name())
        .query((row, _) ->
            new TopicVersion(row.getLong(1), row.getObject(2, OffsetDateTime.class).toInstant()))
        .single();
  }

  /** Waits until the topic's index passes {@code seen} or the time is up, and returns the index. */
  public long await(Topic topic, long seen, Duration wait) {
    return seen < FIRST_INDEX ? index(topic) : watch(topic, seen).await(wait);
  }

  /**
   * As {@link #await}, for a request that has done nothing yet. It keeps no thread or buffers
   * meanwhile, because it is {@linkplain ActiveRequest#park served again} afterwards.
   */
  public long park(Topic topic, long seen, Duration wait) {
    return seen < FIRST_INDEX ? index(topic) : watch(topic, seen).park(wait);
  }

  private Waiters.Waiter watch(Topic topic, long seen) {
    Waiters.Waiter waiter = waiters.add(topic.name(), seen);
    try {
      waiter.tell(index(topic));
      return waiter;
    } catch (RuntimeException e) {
      waiter.end();
      throw e;
    }
  }

  /** Stamps a commit's topics, and has every server told of them once it has committed. */
  public void publish(long index, Set<Topic> touched) {
    if (touched.isEmpty()) {
      return;
    }
    List<String> names = touched.stream().map(Topic::name).toList();
    jdbc.sql(
            """
            WITH touched AS (
              INSERT INTO topic SELECT unnest(?::text[]), ?, now()
              ON CONFLICT (name) DO UPDATE SET last_index = excluded.last_index, touched_at = now())
            SELECT pg_notify(?, unnest(?::text[]))\
            """)
        .params(names.toArray(String[]::new), index, CHANNEL, payloads(index, names))
        .query(_ -> {});
  }

  /** Stamps every topic, since readers may hold indexes of commits that were lost. */
  public void publishAll(long index) {
    jdbc.sql(
            "WITH touched AS (UPDATE topic SET last_index = ?, touched_at = now()) SELECT pg_notify(?, ?)")
        .params(index, CHANNEL, Notifications.ANYTHING)
        .query(_ -> {});
  }

  /** Wakes this server's readers without waiting for the notification to come back. */
  public void committed(long index, Set<Topic> touched) {
    touched.forEach(topic -> waiters.tell(topic.name(), index));
  }

  /** Each is the index, then as many names as fit, one a line. */
  private static String[] payloads(long index, List<String> names) {
    List<String> payloads = new ArrayList<>();
    var payload = new StringBuilder().append(index);
    for (String name : names) {
      if (name.length() > MAX_PAYLOAD_CHARS || name.contains("\n")) {
        return new String[] {Notifications.ANYTHING};
      }
      if (payload.length() + name.length() > MAX_PAYLOAD_CHARS) {
        payloads.add(payload.toString());
        payload = new StringBuilder().append(index);
      }
      payload.append('\n').append(name);
    }
    payloads.add(payload.toString());
    return payloads.toArray(String[]::new);
  }

  private void receive(String payload) {
    if (payload.equals(Notifications.ANYTHING)) {
      poll.wake();
      return;
    }
    String[] lines = payload.split("\n", -1);
    long index = Long.parseLong(lines[0]);
    Arrays.stream(lines).skip(1).forEach(name -> waiters.tell(name, index));
  }

  /** The names of the topics that readers wait on here. */
  public Set<String> awaited() {
    return waiters.topics();
  }

  /** One query serves all readers, however many wait. */
  private Duration pollAwaited() {
    Set<String> names = awaited();
    if (!names.isEmpty()) {
      readEach(names, waiters::tell);
    }
    return SLOW_POLL;
  }

  /** Answers every waiting reader, so that none holds up a graceful shutdown. */
  @Order(0)
  @EventListener(ContextClosedEvent.class)
  void releaseAll() {
    waiters.releaseAll();
  }

  @Override
  public List<Loop> loops() {
    return List.of(poll);
  }
}

package dev.steppe.api.platform.watch;

import dev.steppe.api.platform.background.BackgroundWork;
import dev.steppe.api.platform.background.Loop;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.stereotype.Component;

/** Delivers PostgreSQL's NOTIFY messages, over one connection for the whole server. */
@Component
public class Notifications implements BackgroundWork {
  /** The payload that says "anything may have changed". Sent after every (re)connection. */
  public static final String ANYTHING = "";

  private static final int WAIT_MILLIS = 500;
  private static final int QUIET_WAITS_PER_PING = 10;
  private static final int PING_SECONDS = 5;

  private final DataSource database;
  private final Map<String, List<Consumer<String>>> subscribers = new ConcurrentHashMap<>();
  private final Loop loop = new Loop("notifications", this::listen);

  Notifications(DataSource database) {
    this.database = database;
  }

  /** Calls {@code subscriber}, which must not block, with each payload sent on the channel. */
  public void subscribe(String channel, Consumer<String> subscriber) {
    subscribers.computeIfAbsent(channel, _ -> new CopyOnWriteArrayList<>()).add(subscriber);
  }

  private Duration listen() {
    try (Connection connection = database.getConnection()) {
      try {
        relay(connection);
      } finally {
        execute(connection, "UNLISTEN *");
      }
    } catch (SQLException e) {
      throw new DataAccessResourceFailureException("Lost the database's notifications", e);
    }
    return Duration.ZERO;
  }

  private void relay(Connection connection) throws SQLException {
    PGConnection postgres = connection.unwrap(PGConnection.class);
    Set<String> listening = new HashSet<>();
    int quietWaits = 0;
    while (loop.isRunning()) {
      for (String channel : subscribers.keySet()) {
        if (listening.add(channel)) {
          execute(connection, "LISTEN " + postgres.escapeIdentifier(channel));
          deliver(channel, ANYTHING);
        }
      }
      PGNotification[] received = postgres.getNotifications(WAIT_MILLIS);
      for (PGNotification notification : received) {
        deliver(notification.getName(), notification.getParameter());
      }
      quietWaits = received.length == 0 ? quietWaits + 1 : 1;
      // A connection that was cut without a reset looks like a quiet one.
      if (quietWaits % QUIET_WAITS_PER_PING == 0 && !connection.isValid(PING_SECONDS)) {
        throw new SQLException("no answer to a ping");
      }
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private void deliver(String channel, String payload) {
    subscribers.getOrDefault(channel, List.of()).forEach(subscriber -> subscriber.accept(payload));
  }

  @Override
  public List<Loop> loops() {
    return List.of(loop);
  }
}

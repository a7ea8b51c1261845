package dev.steppe.api.variable;

import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Documents;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The locks of variables. One runs out by the cluster's clock, with nobody having to end it. */
@Component
class LockTable {
  private final JdbcClient jdbc;

  LockTable(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  Optional<VariableLock> find(String namespace, String path, Instant now) {
    return jdbc.sql(
            "SELECT lock FROM variable_lock WHERE namespace = ? AND path = ? AND free_at > ?")
        .params(namespace, path, Columns.timestamp(now))
        .query((row, _) -> Documents.read(row.getString(1), VariableLock.class))
        .optional();
  }

  Map<VariableRow.Key, VariableLock> all(Instant now) {
    return jdbc
        .sql("SELECT namespace, path, lock FROM variable_lock WHERE free_at > ?")
        .param(Columns.timestamp(now))
        .query((row, _) ->
            Map.entry(
                new VariableRow.Key(row.getString(1), row.getString(2)),
                Documents.read(row.getString(3), VariableLock.class)))
        .list()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  void save(String namespace, String path, VariableLock lock) {
    jdbc.sql(
            """
            INSERT INTO variable_lock VALUES (?, ?, ?::json, ?)
            ON CONFLICT (namespace, path) DO UPDATE SET lock = excluded.lock, free_at = excluded.free_at\
            """)
        .params(
            namespace,
            path,
            Documents.write(lock),
            Columns.timestamp(lock.expiresAt().plus(lock.delay())))
        .update();
  }

  void delete(String namespace, String path) {
    jdbc.sql("DELETE FROM variable_lock WHERE namespace = ? AND path = ?")
        .params(namespace, path)
        .update();
  }
}

package dev.steppe.e2e.harness;

import dev.steppe.dev.postgres.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.TreeSet;

/** Notes, with a trigger on every table, each row that is inserted, updated or deleted. */
public final class DatabaseWrites implements AutoCloseable {
  private final Connection connection;

  public DatabaseWrites(Database database) throws SQLException {
    connection = database.connect();
    execute(
        """
        CREATE SCHEMA IF NOT EXISTS spy;
        CREATE TABLE IF NOT EXISTS spy.write (table_name text);
        CREATE OR REPLACE FUNCTION spy.note() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN INSERT INTO spy.write VALUES (TG_TABLE_NAME); RETURN NULL; END'
        """);
    // A transaction for each table, since holding several at once could deadlock with Steppe.
    for (String table :
        names("SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = 'public'")) {
      execute(
          """
          CREATE OR REPLACE TRIGGER spy AFTER INSERT OR UPDATE OR DELETE ON %s
            FOR EACH ROW EXECUTE FUNCTION spy.note()
          """
              .formatted(table));
    }
    forget();
  }

  /** The tables written to since {@link #forget()}. */
  public Set<String> tables() throws SQLException {
    return names("SELECT table_name FROM spy.write");
  }

  public void forget() throws SQLException {
    execute("DELETE FROM spy.write");
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      for (String table :
          names("SELECT tgrelid::regclass::text FROM pg_trigger WHERE tgname = 'spy'")) {
        execute("DROP TRIGGER spy ON " + table);
      }
    }
  }

  private Set<String> names(String query) throws SQLException {
    var names = new TreeSet<String>();
    try (var statement = connection.createStatement();
        var rows = statement.executeQuery(query)) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    return names;
  }

  private void execute(String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}

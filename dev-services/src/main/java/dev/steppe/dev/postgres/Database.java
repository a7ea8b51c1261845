package dev.steppe.dev.postgres;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;

/** How to reach one PostgreSQL database. */
public record Database(String host, int port, String name, String user, String password) {
  public String jdbcUrl() {
    return "jdbc:postgresql://%s:%d/%s".formatted(host, port, name);
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl(), user, password);
  }

  /** The {@code spring.datasource.*} properties that point a role at this database. */
  public Map<String, Object> springProperties() {
    return Map.of(
        "spring.datasource.url", jdbcUrl(),
        "spring.datasource.username", user,
        "spring.datasource.password", password);
  }

  /** Returns another database on the same server, creating it if it is not there. */
  public Database sibling(String siblingName) throws SQLException {
    try (Connection connection = connect();
        var exists = connection.prepareStatement("SELECT 1 FROM pg_database WHERE datname = ?");
        var create = connection.createStatement()) {
      exists.setString(1, siblingName);
      if (!exists.executeQuery().next()) {
        create.execute("CREATE DATABASE " + create.enquoteIdentifier(siblingName, true));
      }
    }
    return new Database(host, port, siblingName, user, password);
  }

  /** Leaves the password out. */
  @Override
  public String toString() {
    return jdbcUrl();
  }
}

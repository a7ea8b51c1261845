package dev.steppe.api.platform.db;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Conversions between Java values and what the JDBC driver takes and gives. */
public final class Columns {
  private Columns() {}

  public static OffsetDateTime timestamp(Instant instant) {
    return instant.atOffset(ZoneOffset.UTC);
  }

  public static Instant instant(ResultSet row, String column) throws SQLException {
    return row.getObject(column, OffsetDateTime.class).toInstant();
  }

  /** Wraps a value with the four columns that say when its row was made and changed. */
  public static <T> Stored<T> stored(ResultSet row, T value) throws SQLException {
    return new Stored<>(
        value,
        row.getLong("create_index"),
        row.getLong("modify_index"),
        instant(row, "created_at"),
        instant(row, "modified_at"));
  }
}

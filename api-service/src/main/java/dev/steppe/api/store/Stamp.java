package dev.steppe.api.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;

/**
 * Says how far a topic had come when something was read. While the stamp is the same, so is the
 * thing.
 *
 * @param epoch when PostgreSQL started: after a failover, an index may have been given out twice
 */
public record Stamp(long index, Instant epoch) {
  /** A topic's index, as an expression that takes the topic's name. */
  public static final String INDEX = "coalesce((SELECT last_index FROM topic WHERE name = ?), 1)";

  /** The column that {@link #of} needs beside the index. */
  public static final String EPOCH = "pg_postmaster_start_time() AS epoch";

  static final String QUERY = "SELECT " + INDEX + " AS last_index, " + EPOCH;

  public static Stamp of(ResultSet row, String indexColumn) throws SQLException {
    return new Stamp(row.getLong(indexColumn), Columns.instant(row, "epoch"));
  }

  /** Whether what was read at this stamp has every change up to the other. */
  public boolean covers(Stamp other) {
    return epoch.equals(other.epoch) && index >= other.index;
  }
}

package dev.steppe.api.platform.db;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * Parses each version of a row once. The row is still read every time, so nothing can be stale. It
 * needs the columns {@code id}, {@code modify_index} and {@code modified_at}.
 */
public final class RowCache<V> {
  /** A parsed row takes about 2 KB, so a full cache takes a quarter of the heap. */
  private static final long MAX_ROWS =
      Math.min(Runtime.getRuntime().maxMemory() / (8 << 10), 500_000);

  /** Makes a value of the row at which a result stands. */
  public interface Parser<V> {
    V parse(ResultSet row) throws SQLException;
  }

  private record Entry<V>(long modifyIndex, Instant modifiedAt, V value) {}

  private final Commits commits;
  private final Parser<V> parser;
  private final Cache<UUID, Entry<V>> entries =
      Caffeine.newBuilder()
          .maximumSize(MAX_ROWS)
          .expireAfterAccess(Duration.ofMinutes(5))
          .executor(Runnable::run)
          .build();

  public RowCache(Commits commits, Parser<V> parser) {
    this.commits = commits;
    this.parser = parser;
  }

  /** The value of a row of which only those three columns were read, if it has been parsed. */
  public Optional<V> known(ResultSet row) throws SQLException {
    Entry<V> known = entries.getIfPresent(row.getObject("id", UUID.class));
    return known != null
            && known.modifyIndex() == row.getLong("modify_index")
            && known.modifiedAt().equals(Columns.instant(row, "modified_at"))
        ? Optional.of(known.value())
        : Optional.empty();
  }

  public V read(ResultSet row) throws SQLException {
    Optional<V> known = known(row);
    if (known.isPresent()) {
      return known.get();
    }
    V value = parser.parse(row);
    // A commit may write the row again under the same index, or roll back.
    if (!commits.isWriting()) {
      put(
          row.getObject("id", UUID.class),
          row.getLong("modify_index"),
          Columns.instant(row, "modified_at"),
          value);
    }
    return value;
  }

  /**
   * Spares the parsing of a row that is being written. If that is rolled back, no row matches it.
   */
  public void put(UUID id, long modifyIndex, Instant modifiedAt, V value) {
    entries
        .asMap()
        .merge(
            id,
            new Entry<>(modifyIndex, modifiedAt, value),
            (known, given) -> known.modifiedAt().isAfter(given.modifiedAt()) ? known : given);
  }
}

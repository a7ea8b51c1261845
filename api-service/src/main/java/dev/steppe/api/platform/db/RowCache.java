package dev.steppe.api.platform.db;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Parses each version of a row once. The row is still read every time, so nothing can be stale. It
 * needs the columns {@code id}, {@code modify_index} and {@code modified_at}.
 */
public final class RowCache<V> {
  /** Begins a query for {@link #mostlyKnown}. */
  public static final String STAMPS_FROM = "SELECT id, modify_index, modified_at FROM ";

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

  /**
   * The values of the rows that {@code stamps} finds, in its order. Only those not yet parsed are
   * read {@code whole}.
   */
  public List<V> mostlyKnown(
      JdbcClient.StatementSpec stamps,
      Function<List<UUID>, List<V>> whole,
      Function<V, UUID> idOf) {
    Map<UUID, @Nullable V> found = new LinkedHashMap<>();
    List<UUID> unknown = new ArrayList<>();
    RowCallbackHandler take =
        row -> {
          UUID id = row.getObject("id", UUID.class);
          V value = known(id, row);
          found.put(id, value);
          if (value == null) {
            unknown.add(id);
          }
        };
    stamps.query(take);
    if (!unknown.isEmpty()) {
      whole.apply(unknown).forEach(value -> found.put(idOf.apply(value), value));
    }
    return found.values().stream().filter(Objects::nonNull).toList();
  }

  private @Nullable V known(UUID id, ResultSet row) throws SQLException {
    Entry<V> known = entries.getIfPresent(id);
    return known != null
            && known.modifyIndex() == row.getLong("modify_index")
            && known.modifiedAt().equals(Columns.instant(row, "modified_at"))
        ? known.value()
        : null;
  }

  public V read(ResultSet row) throws SQLException {
    UUID id = row.getObject("id", UUID.class);
    V known = known(id, row);
    if (known != null) {
      return known;
    }
    V value = parser.parse(row);
    // A commit may write the row again under the same index, or roll back.
    if (!commits.isWriting()) {
      put(id, row.getLong("modify_index"), Columns.instant(row, "modified_at"), value);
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

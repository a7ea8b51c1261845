package dev.steppe.api.store;

import com.github.benmanes.caffeine.cache.Cache;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * Keeps what was read from the database for as long as its topic's {@link Stamp} stays the same.
 */
public final class StampedCache<K, V> {
  private record Entry<V>(Stamp stamp, V value) {}

  private final Cache<K, Entry<V>> entries;

  /** Makes a cache whose values each stand for {@code rows} rows of the database. */
  public StampedCache(ToIntFunction<V> rows) {
    this.entries =
        RowCache.bounded()
            .weigher((K _, Entry<V> entry) -> 1 + rows.applyAsInt(entry.value()))
            .build();
  }

  public Optional<V> find(K key, Stamp stamp) {
    return Optional.ofNullable(entries.getIfPresent(key))
        .filter(entry -> entry.stamp().equals(stamp))
        .map(Entry::value);
  }

  /** Take the stamp before this call, and never within a commit that has written. */
  public V get(K key, Stamp stamp, Supplier<V> read) {
    return find(key, stamp)
        .orElseGet(() -> {
          V value = read.get();
          entries.put(key, new Entry<>(stamp, value));
          return value;
        });
  }
}

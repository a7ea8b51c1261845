package dev.steppe.core.placement;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A map in order of insertion that is cheap to copy: a copy shares its arrays until its first
 * change, and then clones them without visiting a key. Placing copies a node's maps twice, which
 * with {@code HashMap} would take a third of its time.
 */
final class CopyableMap<K, V> extends AbstractMap<K, V> {
  private static final int SMALLEST = 4;
  private static final int[] NO_SLOTS = new int[1];
  private static final Item<?, ?>[] NO_ITEMS = new Item<?, ?>[0];

  private record Item<K, V>(int hash, K key, V value) {}

  /** Open addressing: each is a position in {@link #items} plus one, or zero if it is free. */
  private int[] slots = NO_SLOTS;

  /** A removed item leaves a gap until the next {@link #rebuild}. */
  private @Nullable Item<?, ?>[] items = NO_ITEMS;

  private int used;
  private int size;
  private boolean shared;

  /** This map must not be changed afterwards. */
  CopyableMap<K, V> copy() {
    var copy = new CopyableMap<K, V>();
    copy.slots = slots;
    copy.items = items;
    copy.used = used;
    copy.size = size;
    copy.shared = true;
    return copy;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean containsKey(Object key) {
    return positionOf(key) >= 0;
  }

  @Override
  public @Nullable V get(Object key) {
    int position = positionOf(key);
    return position < 0 ? null : item(position).value();
  }

  @Override
  public @Nullable V put(K key, V value) {
    int position = positionOf(key);
    var item = new Item<>(hash(key), key, value);
    if (position >= 0) {
      return replace(position, item);
    }
    if (used == items.length) {
      rebuild();
    }
    own();
    append(item);
    size++;
    return null;
  }

  @Override
  public @Nullable V remove(Object key) {
    int position = positionOf(key);
    if (position < 0) {
      return null;
    }
    size--;
    return replace(position, null);
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return size;
      }

      @Override
      public Iterator<Entry<K, V>> iterator() {
        return IntStream.range(0, used)
            .filter(position -> items[position] != null)
            .mapToObj(position -> Map.entry(item(position).key(), item(position).value()))
            .iterator();
      }
    };
  }

  private int positionOf(Object key) {
    int hash = hash(key);
    int mask = slots.length - 1;
    for (int slot = hash & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
      Item<?, ?> item = items[slots[slot] - 1];
      if (item != null && item.hash() == hash && key.equals(item.key())) {
        return slots[slot] - 1;
      }
    }
    return -1;
  }

  private V replace(int position, @Nullable Item<K, V> next) {
    V before = item(position).value();
    own();
    items[position] = next;
    return before;
  }

  private void append(Item<?, ?> item) {
    int mask = slots.length - 1;
    int slot = item.hash() & mask;
    while (slots[slot] != 0) {
      slot = (slot + 1) & mask;
    }
    items[used++] = item;
    slots[slot] = used;
  }

  private void own() {
    if (shared) {
      slots = slots.clone();
      items = items.clone();
      shared = false;
    }
  }

  /** Closes the gaps, and leaves room for at least half as many items again. */
  private void rebuild() {
    @Nullable Item<?, ?>[] old = items;
    int capacity = Math.max(SMALLEST, Integer.highestOneBit(3 * size));
    items = new Item<?, ?>[capacity];
    slots = new int[2 * capacity];
    used = 0;
    shared = false;
    for (Item<?, ?> item : old) {
      if (item != null) {
        append(item);
      }
    }
  }

  @SuppressWarnings("unchecked") // Only put makes items.
  private Item<K, V> item(int position) {
    return (Item<K, V>) Objects.requireNonNull(items[position]);
  }

  /** Scatters keys that follow each other, such as ports, which would probe in long runs. */
  private static int hash(Object key) {
    int mixed = key.hashCode() * 0x9e3779b9;
    return mixed ^ (mixed >>> 16);
  }
}

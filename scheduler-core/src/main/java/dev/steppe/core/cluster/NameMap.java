package dev.steppe.core.cluster;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map in order of name. Every node and allocation holds several, so it is two arrays
 * where a {@code TreeMap} would be an object for each entry, and a copy of one is the same object.
 */
public final class NameMap<V> extends AbstractMap<String, V> {
  private static final NameMap<?> EMPTY = new NameMap<>(Map.of());

  private final String[] names;
  private final Object[] values;

  private NameMap(Map<String, V> source) {
    names = source.keySet().toArray(String[]::new);
    Arrays.sort(names);
    values = new Object[names.length];
    Arrays.setAll(values, index -> source.get(names[index]));
  }

  @SuppressWarnings("unchecked") // The empty map has no value of the wrong type.
  public static <V> Map<String, V> copyOf(Map<String, V> source) {
    if (source instanceof NameMap) {
      return source;
    }
    return source.isEmpty() ? (Map<String, V>) EMPTY : new NameMap<>(source);
  }

  @Override
  public int size() {
    return names.length;
  }

  @Override
  public boolean containsKey(Object key) {
    return indexOf(key) >= 0;
  }

  @Override
  public @Nullable V get(Object key) {
    int index = indexOf(key);
    return index < 0 ? null : value(index);
  }

  @Override
  public Collection<V> values() {
    return new AbstractList<>() {
      @Override
      public int size() {
        return values.length;
      }

      @Override
      public V get(int index) {
        return value(index);
      }
    };
  }

  @Override
  public Set<Entry<String, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return names.length;
      }

      @Override
      public Iterator<Entry<String, V>> iterator() {
        return new Iterator<>() {
          private int next;

          @Override
          public boolean hasNext() {
            return next < names.length;
          }

          @Override
          public Entry<String, V> next() {
            if (!hasNext()) {
              throw new NoSuchElementException();
            }
            return new SimpleImmutableEntry<>(names[next], value(next++));
          }
        };
      }
    };
  }

  private int indexOf(Object key) {
    return key instanceof String ? Arrays.binarySearch(names, key) : -1;
  }

  @SuppressWarnings("unchecked") // The constructor stores nothing else.
  private V value(int index) {
    return (V) values[index];
  }
}

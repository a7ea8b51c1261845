package dev.steppe.core.placement;

import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.stream.Gatherers;

/** An immutable list whose edited copies share the chunks that no edit falls in. */
final class ChunkedList<T> extends AbstractList<T> implements RandomAccess {
  static final int CHUNK = 128;

  private final Object[][] chunks;
  private final int size;

  private ChunkedList(Object[][] chunks, int size) {
    this.chunks = chunks;
    this.size = size;
  }

  static <T> ChunkedList<T> of(List<T> items) {
    return new ChunkedList<>(
        items.stream()
            .gather(Gatherers.windowFixed(CHUNK))
            .map(List::toArray)
            .toArray(Object[][]::new),
        items.size());
  }

  /** With other items at some indexes. */
  ChunkedList<T> with(Map<Integer, T> edits) {
    Object[][] next = chunks.clone();
    edits.keySet().stream()
        .map(index -> index / CHUNK)
        .distinct()
        .forEach(chunk -> next[chunk] = chunks[chunk].clone());
    edits.forEach((index, item) -> next[index / CHUNK][index % CHUNK] = item);
    return new ChunkedList<>(next, size);
  }

  @Override
  @SuppressWarnings("unchecked") // Only a T is ever put in.
  public T get(int index) {
    return (T) chunks[index / CHUNK][index % CHUNK];
  }

  @Override
  public int size() {
    return size;
  }
}

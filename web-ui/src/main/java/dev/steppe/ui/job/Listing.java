package dev.steppe.ui.job;

import java.util.List;
import java.util.function.Function;

/** The first rows of a table, and how many there are in all. */
record Listing<T>(List<T> rows, int total) {
  private static final int MOST_ROWS = 200;

  /** Only the rows that are shown are given to {@code describe}. */
  static <S, T> Listing<T> of(List<S> all, Function<List<S>, List<T>> describe) {
    return new Listing<>(describe.apply(all.stream().limit(MOST_ROWS).toList()), all.size());
  }
}

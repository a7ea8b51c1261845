package dev.steppe.cli.client.output;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Aligned columns under headings, with a row for each item. */
public final class Table<T> {
  private final List<T> items;
  private final List<List<Span>> columns = new ArrayList<>();

  private Table(List<T> items) {
    this.items = items;
  }

  public static <T> Table<T> of(Collection<T> items) {
    return new Table<>(List.copyOf(items));
  }

  public static <T> Table<T> of(Collection<T> items, Comparator<T> order) {
    return of(items.stream().sorted(order).toList());
  }

  /** A cell is a {@link Span}, or plain. */
  public Table<T> column(String heading, Function<T, Object> cell) {
    Stream<Span> cells = items.stream().map(cell).map(Span::onOneLine);
    columns.add(Stream.concat(Stream.of(Span.quiet(heading)), cells).toList());
    return this;
  }

  /** Prints the table, or {@code ifEmpty} if it has no rows. */
  public void print(Screen screen, String ifEmpty) {
    if (items.isEmpty()) {
      screen.line(ifEmpty);
    } else {
      print(screen);
    }
  }

  public void print(Screen screen) {
    int[] widths = columns.stream().mapToInt(Span::widest).toArray();
    for (int row = 0; row <= items.size(); row++) {
      List<Object> parts = new ArrayList<>();
      int padding = 0;
      for (int column = 0; column < widths.length; column++) {
        Span cell = columns.get(column).get(row);
        if (!cell.text().isEmpty()) {
          parts.add(" ".repeat(padding));
          parts.add(cell);
          padding = 0;
        }
        padding += widths[column] - cell.width() + 2;
      }
      screen.line(parts.toArray());
    }
  }
}

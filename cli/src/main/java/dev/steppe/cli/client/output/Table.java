package dev.steppe.cli.client.output;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligned columns, with a heading row or as a list of named values. */
public final class Table {
  private final List<List<Span>> rows = new ArrayList<>();
  private final boolean headed;

  private Table(boolean headed) {
    this.headed = headed;
  }

  public static Table of(String... headings) {
    var table = new Table(true);
    table.rows.add(Stream.of(headings).map(heading -> new Span(Tone.QUIET, heading)).toList());
    return table;
  }

  public static Table facts() {
    return new Table(false);
  }

  public Table row(Object... cells) {
    rows.add(
        Stream.of(cells)
            .map(Span::of)
            .map(cell ->
                new Span(cell.tone(), cell.text().strip().replaceAll("\\s*[\\n\\t]\\s*", " ")))
            .toList());
    return this;
  }

  /** Adds a named value, unless it is empty. */
  public Table fact(String name, Object value) {
    return Span.of(value).text().isEmpty() ? this : row(name, "=", value);
  }

  /** Prints the table, or {@code ifEmpty} if it has no rows. */
  public void print(Screen screen, String ifEmpty) {
    if (rows.size() == (headed ? 1 : 0)) {
      screen.line(ifEmpty);
    } else {
      print(screen);
    }
  }

  public void print(Screen screen) {
    Map<Integer, Integer> widths = new HashMap<>();
    rows.forEach(row ->
        IntStream.range(0, row.size())
            .forEach(column -> widths.merge(column, width(row.get(column)), Math::max)));
    for (List<Span> row : rows) {
      List<Object> parts = new ArrayList<>();
      int padding = 0;
      for (int column = 0; column < row.size(); column++) {
        Span cell = row.get(column);
        if (!cell.text().isEmpty()) {
          parts.add(" ".repeat(padding));
          parts.add(cell);
          padding = 0;
        }
        padding += widths.getOrDefault(column, 0) - width(cell) + (headed ? 2 : 1);
      }
      screen.line(parts.toArray());
    }
  }

  private static int width(Span cell) {
    return cell.text().codePointCount(0, cell.text().length());
  }
}

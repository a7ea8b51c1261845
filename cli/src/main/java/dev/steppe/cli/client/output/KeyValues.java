package dev.steppe.cli.client.output;

import java.util.ArrayList;
import java.util.List;

/** Named values, one a line, with their equals signs aligned. */
public final class KeyValues {
  private final List<Span> names = new ArrayList<>();
  private final List<Span> values = new ArrayList<>();

  /** Leaves out a value that is empty. */
  public KeyValues add(String name, Object value) {
    if (!Span.of(value).text().isEmpty()) {
      names.add(Span.onOneLine(name));
      values.add(Span.onOneLine(value));
    }
    return this;
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  public void print(Screen screen) {
    int width = Span.widest(names);
    for (int i = 0; i < names.size(); i++) {
      screen.line(names.get(i), " ".repeat(width - names.get(i).width()), " = ", values.get(i));
    }
  }
}

package dev.steppe.core.hcl.source;

import dev.steppe.core.text.SavedText;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A named text with no byte order mark, whose lines end in a line feed alone. */
public final class Source {
  private final String name;
  private final String text;
  private final int[] lineFeeds;

  /** Takes {@code text} as an editor saved it; {@code name} is what errors call it. */
  public Source(String name, String text) {
    String clean = SavedText.clean(text);
    this.name = name;
    this.text = clean;
    this.lineFeeds =
        IntStream.range(0, clean.length()).filter(i -> clean.charAt(i) == '\n').toArray();
  }

  public String name() {
    return name;
  }

  public String text() {
    return text;
  }

  /** The empty range at the beginning, for errors about the text as a whole. */
  public Range start() {
    return new Range(this, 0, 0);
  }

  int lineAt(int offset) {
    int found = Arrays.binarySearch(lineFeeds, offset);
    return (found >= 0 ? found : -found - 1) + 1;
  }

  int lineStart(int line) {
    return line == 1 ? 0 : lineFeeds[line - 2] + 1;
  }

  int lineEnd(int line) {
    return line > lineFeeds.length ? text.length() : lineFeeds[line - 1];
  }

  @Override
  public String toString() {
    return name;
  }
}

package dev.steppe.jobspec.hcl.source;

import dev.steppe.jobspec.text.SavedText;

/** A named text with no byte order mark, whose lines end in a line feed alone. */
public final class Source {
  private static final int STRIDE = 1024;

  private final String name;
  private final String text;

  /** The line of every STRIDE-th character: small even for a text of nothing but line feeds. */
  private final int[] lines;

  /** Takes {@code text} as an editor saved it; {@code name} is what errors call it. */
  public Source(String name, String text) {
    this.name = name;
    this.text = SavedText.clean(text);
    this.lines = new int[this.text.length() / STRIDE + 1];
    lines[0] = 1;
    for (int i = 1; i < lines.length; i++) {
      lines[i] = lines[i - 1] + lineFeeds((i - 1) * STRIDE, i * STRIDE);
    }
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
    return lines[offset / STRIDE] + lineFeeds(offset - offset % STRIDE, offset);
  }

  int lineStart(int offset) {
    return text.lastIndexOf('\n', offset - 1) + 1;
  }

  int lineEnd(int offset) {
    int end = text.indexOf('\n', offset);
    return end < 0 ? text.length() : end;
  }

  private int lineFeeds(int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      if (text.charAt(i) == '\n') {
        count++;
      }
    }
    return count;
  }

  @Override
  public String toString() {
    return name;
  }
}

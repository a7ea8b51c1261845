package dev.steppe.jobspec.hcl.source;

import dev.steppe.jobspec.text.SavedText;

/** A named text with no byte order mark, whose lines end in a line feed alone. */
public final class Source {

  private final String name;
  private final String text;

  /** Takes {@code text} as an editor saved it; {@code name} is what errors call it. */
  public Source(String name, String text) {
    this.name = name;
    String clean = SavedText.clean(text);
    this.text = clean.stripTrailing().contains("\n") ? clean : clean.replace('\r', '\n');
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
    return (int) text.chars().limit(offset).filter(c -> c == '\n').count() + 1;
  }

  int lineStart(int offset) {
    return text.lastIndexOf('\n', offset - 1) + 1;
  }

  int lineEnd(int offset) {
    int end = text.indexOf('\n', offset);
    return end < 0 ? text.length() : end;
  }

  @Override
  public String toString() {
    return name;
  }
}

package dev.steppe.jobspec.hcl.source;

/** The characters of a source from {@code start} up to, but not including, {@code end}. */
public record Range(Source source, int start, int end) {
  /** The line it starts on, counted from 1. */
  public int line() {
    return source.lineAt(start);
  }

  /** The column it starts at, counted in characters from 1. */
  public int column() {
    return source.text().codePointCount(source.lineStart(start), start) + 1;
  }

  public String text() {
    return source.text().substring(start, end);
  }

  @Override
  public String toString() {
    return source.name() + ":" + line() + ":" + column();
  }
}

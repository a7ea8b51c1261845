package dev.steppe.jobspec.template;

/** A place in a template's text. Both numbers start at 1. */
public record Position(int line, int column) {

  static Position of(String text, int offset) {
    int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
    int line = (int) text.chars().limit(lineStart).filter(c -> c == '\n').count() + 1;
    return new Position(line, text.codePointCount(lineStart, offset) + 1);
  }

  @Override
  public String toString() {
    return "line %d, column %d".formatted(line, column);
  }
}

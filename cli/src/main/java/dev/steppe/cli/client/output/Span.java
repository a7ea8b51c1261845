package dev.steppe.cli.client.output;

import java.util.List;

/** Text in one style. */
public record Span(TextStyle style, String text) {

  public static Span status(String status) {
    return new Span(TextStyle.ofStatus(status), status);
  }

  /** A span stays as it is; anything else becomes plain text. */
  public static Span of(Object value) {
    return value instanceof Span span ? span : new Span(TextStyle.PLAIN, value.toString());
  }

  static Span onOneLine(Object value) {
    Span span = of(value);
    return new Span(span.style, span.text.strip().replaceAll("\\s*[\\n\\t]\\s*", " "));
  }

  static int widest(List<Span> spans) {
    return spans.stream().mapToInt(Span::width).max().orElse(0);
  }

  int width() {
    return text.codePointCount(0, text.length());
  }
}

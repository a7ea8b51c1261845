package dev.steppe.cli.client.output;

import java.util.List;

/**
 * Text in one style. The words must say what it means too: colour only adds to them.
 *
 * @param style an ANSI graphics code, or empty for plain text
 */
public record Span(String style, String text) {
  public static Span heading(String text) {
    return new Span("1", text);
  }

  public static Span quiet(String text) {
    return new Span("2", text);
  }

  public static Span good(String text) {
    return new Span("32", text);
  }

  public static Span notable(String text) {
    return new Span("33", text);
  }

  public static Span bad(String text) {
    return new Span("31", text);
  }

  /** The status of a job, allocation, deployment, node or check. */
  public static Span status(String status) {
    return switch (status) {
      case "running", "successful", "succeeded", "ready", "passing", "healthy", "eligible" ->
          good(status);
      case "pending", "paused", "blocked", "warning", "unknown", "ineligible", "disconnected" ->
          notable(status);
      case "failed", "lost", "down", "critical", "unhealthy" -> bad(status);
      default -> of(status);
    };
  }

  /** A span stays as it is; anything else becomes plain text. */
  public static Span of(Object value) {
    return value instanceof Span span ? span : new Span("", value.toString());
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

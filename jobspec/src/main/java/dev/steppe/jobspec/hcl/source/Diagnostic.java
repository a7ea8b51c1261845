package dev.steppe.jobspec.hcl.source;

import dev.steppe.jobspec.text.GoStrings;
import org.jspecify.annotations.Nullable;

/**
 * One error.
 *
 * @param summary a few words with no full stop, such as {@code Unsupported argument}
 * @param detail sentences that name the cause and the fix, or nothing
 * @param range where it is, unless the input has no places
 */
public record Diagnostic(String summary, String detail, @Nullable Range range) {
  /** How much of a very long line is shown on each side of the error. */
  private static final int CONTEXT = 100;

  /** The place, the summary and the detail, without the source line. */
  public String message() {
    return (range == null ? "" : range + ": ") + summary + (detail.isEmpty() ? "" : "; " + detail);
  }

  /** The message, then the line itself with carets under the fault. */
  public String render() {
    return range == null || range.source().text().isEmpty()
        ? message()
        : message() + "\n" + excerpt(range);
  }

  private static String excerpt(Range range) {
    Source source = range.source();
    int lineStart = source.lineStart(range.start());
    int lineEnd = source.lineEnd(range.start());
    int from = Math.max(lineStart, range.start() - CONTEXT);
    int to = Math.min(lineEnd, range.start() + CONTEXT);
    String before = (from > lineStart ? "..." : "") + printable(source, from, range.start());
    String after = printable(source, range.start(), to) + (to < lineEnd ? "..." : "");
    String fault = printable(source, range.start(), Math.min(range.end(), to));
    String gutter = "  " + range.line();
    return (gutter + " | " + before + after + "\n")
        + (" ".repeat(gutter.length()) + " | " + " ".repeat(width(before)))
        + "^".repeat(Math.max(1, width(fault)));
  }

  // A file's control characters must not reach the reader's terminal.
  private static String printable(Source source, int from, int to) {
    String text = source.text().substring(from, to).replace("\t", "  ");
    return GoStrings.map(
        text,
        c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE ? '?' : c);
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}

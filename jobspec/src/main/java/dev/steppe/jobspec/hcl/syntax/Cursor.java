package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.source.Source;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A position in text. There is no separate lexer, because what a character means in HCL depends on
 * whether the parser is in a string, a heredoc or brackets.
 */
final class Cursor {
  static final int END = -1;

  final String text;
  final SyntaxLimits limits;
  private final Source source;

  /** The JSON string that the text came from, whose escapes hide exact places. */
  private final @Nullable Range enclosing;

  private int position;
  private boolean newlinesMatter = true;

  /** The last gap skipped, because every enclosing expression looks past the same one in turn. */
  private Gap gap = new Gap(END, END, false);

  private record Gap(int start, int end, boolean newlines) {}

  Cursor(Source source, SyntaxLimits limits) {
    this.text = source.text();
    this.limits = limits;
    this.source = source;
    this.enclosing = null;
  }

  Cursor(String text, Range enclosing, SyntaxLimits limits) {
    this.text = text;
    this.limits = limits;
    this.source = enclosing.source();
    this.enclosing = enclosing;
  }

  int position() {
    return position;
  }

  void moveTo(int position) {
    this.position = Math.min(position, text.length());
  }

  void advance(int count) {
    moveTo(position + count);
  }

  int peek() {
    return peek(0);
  }

  int peek(int ahead) {
    return position + ahead < text.length() ? text.charAt(position + ahead) : END;
  }

  boolean isDigit(int ahead) {
    return peek(ahead) >= '0' && peek(ahead) <= '9';
  }

  boolean at(String symbol) {
    return text.startsWith(symbol, position);
  }

  /** Takes a symbol that is exactly here. */
  boolean take(String symbol) {
    boolean found = at(symbol);
    if (found) {
      position += symbol.length();
    }
    return found;
  }

  /** Takes a symbol if it is the next token, and otherwise stays put. */
  boolean accept(String symbol) {
    int before = position;
    skipSpace();
    if (take(symbol)) {
      return true;
    }
    position = before;
    return false;
  }

  boolean acceptKeyword(String keyword) {
    int before = position;
    if (accept(keyword) && Identifiers.end(text, position - keyword.length()) == position) {
      return true;
    }
    position = before;
    return false;
  }

  void expect(String symbol, String summary, String detail) {
    if (!accept(symbol)) {
      skipSpace();
      throw error(summary, detail);
    }
  }

  /** Takes the identifier that is exactly here, which is empty if there is none. */
  String identifier() {
    int start = position;
    position = Identifiers.end(text, start);
    return text.substring(start, position);
  }

  /** Skips blanks and comments, and newlines too where they mean nothing. Returns the position. */
  int skipSpace() {
    return skip(!newlinesMatter);
  }

  int skipSpaceAndNewlines() {
    return skip(true);
  }

  private int skip(boolean newlines) {
    int start = position;
    if (start == gap.start() && newlines == gap.newlines()) {
      position = gap.end();
    } else if (scanGap(newlines) > start) {
      gap = new Gap(start, position, newlines);
    }
    return position;
  }

  private int scanGap(boolean newlines) {
    while (true) {
      int c = peek();
      if (c == ' ' || c == '\t' || (c == '\n' && newlines)) {
        position++;
      } else if (c == '#' || (c == '/' && peek(1) == '/')) {
        // Not past a lone carriage return, after which an editor may show another line.
        int end = lineEnd();
        while (position < end && peek() != '\r') {
          position++;
        }
      } else if (c == '/' && peek(1) == '*') {
        skipBlockComment();
      } else {
        return position;
      }
    }
  }

  private void skipBlockComment() {
    int end = text.indexOf("*/", position + 2);
    if (end < 0) {
      throw error("Unterminated comment", "Close this comment with */.");
    }
    position = end + 2;
  }

  int lineEnd() {
    int end = text.indexOf('\n', position);
    return end < 0 ? text.length() : end;
  }

  boolean atLineEnd() {
    return peek() == '\n' || peek() == END;
  }

  /** Parses what is between brackets, where newlines may or may not end an expression. */
  <T> T inside(boolean newlinesMatter, Supplier<T> parser) {
    boolean outer = this.newlinesMatter;
    this.newlinesMatter = newlinesMatter;
    try {
      return parser.get();
    } finally {
      this.newlinesMatter = outer;
    }
  }

  Range range(int start, int end) {
    return enclosing != null ? enclosing : new Range(source, start, Math.min(end, text.length()));
  }

  /** The range of an element that began at {@code start} and has just been read. */
  Range since(int start) {
    limits.countElement();
    return range(start, position);
  }

  Range here() {
    return range(position, Math.max(position + 1, Identifiers.end(text, position)));
  }

  /** An error at this position, unless the character here is a better explanation. */
  DiagnosticsException error(String summary, String detail) {
    int c = peek() == END ? ' ' : text.codePointAt(position);
    String oddity =
        switch (c) {
          case '\'', '`', '‘', '’', '“', '”' ->
              "Strings go in straight double quotes, as in \"text\".";
          case ';' -> "HCL has no semicolons. Put each argument on a line of its own.";
          case '\r' ->
              "This is a carriage return with no line feed. Save the file with LF or CRLF line ends.";
          case 0 -> "This is a zero byte. Is the file UTF-16, or not text? Save it as UTF-8.";
          case 0xFFFD -> "These bytes were not valid UTF-8. Save the file as UTF-8.";
          default ->
              isInvisible(c)
                  ? "The invisible character U+%04X is here. Replace it with a space.".formatted(c)
                  : "";
        };
    return oddity.isEmpty()
        ? new DiagnosticsException(summary, detail, here())
        : new DiagnosticsException("Invalid character", oddity, here());
  }

  private static boolean isInvisible(int c) {
    return c != ' '
        && c != '\t'
        && c != '\n'
        && (Character.isSpaceChar(c)
            || Character.isISOControl(c)
            || Character.getType(c) == Character.FORMAT);
  }
}

package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.syntax.TemplatePiece.Text;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Reads one quoted string, heredoc or JSON string into pieces. */
final class TemplateParser {
  private final Cursor in;
  private final List<TemplatePiece> pieces = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private boolean stripNextText;

  TemplateParser(Cursor in) {
    this.in = in;
  }

  Expr quoted() {
    int start = in.position();
    in.advance(1);
    while (!in.take("\"")) {
      if (in.atLineEnd()) {
        throw new DiagnosticsException(
            "Unterminated string",
            "Close this string with \" on the same line. For several lines, use \\n or a heredoc (<<EOF).",
            in.range(start, in.position()));
      } else if (in.peek() == '\\') {
        escape();
      } else {
        next();
      }
    }
    endText();
    return new TemplateBuilder(pieces, in.limits, in.since(start)).build();
  }

  Expr heredoc() {
    int start = in.position();
    in.advance(2);
    boolean indented = in.take("-");
    String marker = in.identifier();
    int markerEnd = in.position();
    if (marker.isEmpty() || !in.take("\n")) {
      throw in.error(
          "Invalid heredoc",
          "A heredoc opens with <<EOF or <<-EOF, and nothing may follow on that line, not even a space.");
    }
    while (!takeClosingMarker(in, marker)) {
      if (in.peek() == Cursor.END) {
        throw new DiagnosticsException(
            "Unterminated heredoc",
            "No line holds %s alone to close it.".formatted(Hcl1.shortened(marker)),
            in.range(start, markerEnd));
      }
      while (!in.atLineEnd()) {
        next();
      }
      if (in.take("\n")) {
        text.append('\n');
      }
      endText();
    }
    if (indented) {
      Indentation.remove(pieces);
    }
    return new TemplateBuilder(pieces, in.limits, in.since(start)).build();
  }

  /** The whole text, as a JSON string holds it. */
  Expr bare() {
    while (in.peek() != Cursor.END) {
      next();
    }
    endText();
    return new TemplateBuilder(pieces, in.limits, in.since(0)).build();
  }

  static boolean takeClosingMarker(Cursor in, String marker) {
    int end = in.lineEnd();
    boolean closes = in.text.substring(in.position(), end).strip().equals(marker);
    if (closes) {
      in.moveTo(end);
    }
    return closes;
  }

  private void next() {
    char c = (char) in.peek();
    boolean special = c == '$' || c == '%';
    if (special && in.peek(1) == '{') {
      in.inside(false, this::sequence);
    } else if (special && in.peek(1) == c && in.peek(2) == '{') {
      text.append(c).append('{');
      in.advance(3);
    } else {
      text.append(c);
      in.advance(1);
    }
  }

  private void escape() {
    int start = in.position();
    int selector = in.peek(1);
    in.advance(2);
    switch (selector) {
      case 'n' -> text.append('\n');
      case 'r' -> text.append('\r');
      case 't' -> text.append('\t');
      case '"', '\\' -> text.append((char) selector);
      case 'u' -> text.appendCodePoint(codePoint(start, 4));
      case 'U' -> text.appendCodePoint(codePoint(start, 8));
      default -> throw invalidEscape(start);
    }
  }

  private int codePoint(int start, int digits) {
    long value = 0;
    for (int i = 0; i < digits; i++) {
      if (!HexFormat.isHexDigit(in.peek())) {
        throw invalidEscape(start);
      }
      value = value * 16 + HexFormat.fromHexDigit(in.peek());
      in.advance(1);
    }
    if (value > Character.MAX_CODE_POINT
        || (value >= Character.MIN_SURROGATE && value <= Character.MAX_SURROGATE)) {
      throw invalidEscape(start);
    }
    return (int) value;
  }

  private DiagnosticsException invalidEscape(int start) {
    return new DiagnosticsException(
        "Invalid escape sequence",
        "The escapes are \\n, \\r, \\t, \\\", \\\\, \\uNNNN and \\UNNNNNNNN. For a backslash, write \\\\. For ${, write $${.",
        in.range(start, in.position()));
  }

  private void endText() {
    if (!text.isEmpty()) {
      in.limits.countElement();
      pieces.add(new Text(stripNextText ? text.toString().stripLeading() : text.toString()));
      text.setLength(0);
      stripNextText = false;
    }
  }

  private TemplatePiece sequence() {
    endText();
    int start = in.position();
    boolean interpolates = in.peek() == '$';
    in.advance(2);
    if (in.take("~") && !pieces.isEmpty() && pieces.getLast() instanceof Text(String before)) {
      pieces.set(pieces.size() - 1, new Text(before.stripTrailing()));
    }
    TemplatePiece piece = interpolates ? interpolation() : directive(start);
    stripNextText = in.accept("~}");
    if (!stripNextText) {
      in.expect(
          "}",
          "Extra characters in a template",
          interpolates
              ? "Expected } here. To pass ${...} on to a shell or a node, as HCL1 did, HCL2 needs $${...}, as in $${PORT:-80}."
              : "Expected } here. For a literal %{, write %%{.");
    }
    pieces.add(piece);
    return piece;
  }

  private TemplatePiece interpolation() {
    in.skipSpace();
    if (in.at("}") || in.at("@") || in.at("$") || in.at("*") || in.at("?")) {
      throw in.error("Invalid expression", "Expected a value here. For a literal ${, write $${.");
    }
    return new TemplatePiece.Interpolation(new ExpressionParser(in).expression());
  }

  private TemplatePiece directive(int start) {
    int keywordStart = in.skipSpace();
    String keyword = in.identifier();
    return switch (keyword) {
      case "if" -> new TemplatePiece.If(new ExpressionParser(in).expression(), in.since(start));
      case "for" -> new TemplatePiece.For(new CollectionParser(in).loop(), in.since(start));
      case "else", "endif", "endfor" -> new TemplatePiece.Closer(keyword, in.since(start));
      default -> {
        in.moveTo(keywordStart);
        throw in.error(
            "Invalid template directive",
            "Expected if, else, endif, for or endfor. For a literal %{, which HCL1 passed on, HCL2 needs %%{.");
      }
    };
  }
}

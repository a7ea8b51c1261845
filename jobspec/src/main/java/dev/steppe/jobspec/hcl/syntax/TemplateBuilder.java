package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.TemplatePiece.Closer;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Pairs a template's directives, making one expression of its pieces. */
final class TemplateBuilder {
  private final List<TemplatePiece> pieces;
  private final SyntaxLimits limits;
  private final Range range;
  private int next;

  TemplateBuilder(List<TemplatePiece> pieces, SyntaxLimits limits, Range range) {
    this.pieces = pieces;
    this.limits = limits;
    this.range = range;
  }

  Expr build() {
    // "${x}" alone is x itself, whatever its type.
    if (pieces.size() == 1 && pieces.getFirst() instanceof TemplatePiece.Interpolation(Expr only)) {
      return only;
    }
    Expr template = untilCloser();
    if (next < pieces.size() && pieces.get(next) instanceof Closer closer) {
      throw new DiagnosticsException(
          "Unexpected " + closer.keyword() + " directive",
          "No directive is open for it to close.",
          closer.range());
    }
    return template;
  }

  private Expr untilCloser() {
    List<Expr> parts = new ArrayList<>();
    var text = new StringBuilder();
    while (next < pieces.size() && !(pieces.get(next) instanceof Closer)) {
      TemplatePiece piece = pieces.get(next++);
      if (piece instanceof TemplatePiece.Text(String literal)) {
        text.append(literal);
      } else {
        parts.add(drain(text));
        parts.add(limits.nested(() -> sequence(piece)));
      }
    }
    parts.add(drain(text));
    return parts.size() == 1 ? parts.getFirst() : new Expr.Template(parts, range);
  }

  private Expr drain(StringBuilder text) {
    var literal = new Expr.Literal(Value.of(Strings.normalize(text.toString())), range);
    text.setLength(0);
    return literal;
  }

  private Expr sequence(TemplatePiece piece) {
    return switch (piece) {
      case TemplatePiece.Interpolation(Expr expression) -> expression;
      case TemplatePiece.If(Expr condition, Range opener) -> {
        Expr then = untilCloser();
        Expr otherwise = take("else") ? untilCloser() : new Expr.Literal(Value.of(""), opener);
        close("endif", opener);
        yield new Expr.Conditional(condition, then, otherwise, opener);
      }
      case TemplatePiece.For(Expr.Loop loop, Range opener) -> {
        Expr body = untilCloser();
        close("endfor", opener);
        yield new Expr.Repeat(loop, body, opener);
      }
      case TemplatePiece.Text _, Closer _ ->
          throw new IllegalStateException("not an opening sequence");
    };
  }

  private boolean take(String keyword) {
    boolean found =
        next < pieces.size()
            && pieces.get(next) instanceof Closer closer
            && closer.keyword().equals(keyword);
    if (found) {
      next++;
    }
    return found;
  }

  private void close(String keyword, Range opener) {
    if (!take(keyword)) {
      throw new DiagnosticsException(
          "Unclosed template directive", "Close it with %{ " + keyword + " }.", opener);
    }
  }
}

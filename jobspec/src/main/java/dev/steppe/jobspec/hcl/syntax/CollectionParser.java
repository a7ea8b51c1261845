package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;

/** Parses tuples, objects, and the {@code for} expressions that make them. */
final class CollectionParser {
  private static final String FOR_FORMS =
      "Write [for item in list : value] or {for key, item in map : key => value}.";

  private final Cursor in;
  private final ExpressionParser expressions;

  CollectionParser(Cursor in) {
    this.in = in;
    this.expressions = new ExpressionParser(in);
  }

  Expr tuple() {
    int start = in.position();
    in.advance(1);
    if (in.acceptKeyword("for")) {
      return forExpression(start, false);
    }
    List<Expr> items = new ArrayList<>();
    while (!in.accept("]")) {
      items.add(expressions.expression());
      if (!in.accept(",")) {
        in.expect(
            "]",
            "Missing item separator",
            "Expected a comma before the next item, or ] to end the list.");
        break;
      }
    }
    return new Expr.Tuple(items, in.since(start));
  }

  Expr object() {
    int start = in.position();
    in.advance(1);
    in.skipSpaceAndNewlines();
    if (in.acceptKeyword("for")) {
      return in.inside(false, () -> forExpression(start, true));
    }
    List<Expr.Field> fields = new ArrayList<>();
    while (!in.take("}")) {
      fields.add(field());
      in.skipSpace();
      if (!in.take(",") && !in.at("\n") && !in.at("}")) {
        throw in.error(
            "Missing attribute separator",
            "Expected a newline or a comma before the next key, or } to end the object.");
      }
      in.skipSpaceAndNewlines();
    }
    return new Expr.Fields(fields, in.since(start));
  }

  private Expr.Field field() {
    int start = in.position();
    boolean startsWithName = Identifiers.end(in.text, start) > start;
    Expr key = expressions.expression();
    String written = in.text.substring(start, startsWithName ? in.position() : start);
    if (Identifiers.isValid(written)) {
      key = new Expr.Literal(Value.of(Strings.normalize(written)), key.range());
    } else if (startsWithName && key instanceof Expr.Reference) {
      throw new DiagnosticsException(
          "Ambiguous attribute key",
          "Write \"%1$s\" = ... for a key with dots in it, or (%1$s) = ... for a reference."
              .formatted(Hcl1.shortened(written)),
          key.range());
    }
    if (!in.accept("=") && !in.accept(":")) {
      in.skipSpace();
      throw in.error(
          "Missing key/value separator",
          in.at("{") ? Hcl1.blockInObject(key.range().text()) : "Expected = after the key.");
    }
    return new Expr.Field(key, expressions.expression());
  }

  private Expr forExpression(int start, boolean makesObject) {
    Expr.Loop loop = loop();
    expectInFor(":");
    Expr key = null;
    if (makesObject) {
      key = expressions.expression();
      expectInFor("=>");
    }
    Expr value = expressions.expression();
    boolean groups = makesObject && in.accept("...");
    Expr condition = in.acceptKeyword("if") ? expressions.expression() : null;
    expectInFor(makesObject ? "}" : "]");
    return new Expr.For(loop, key, value, groups, condition, in.since(start));
  }

  /** What follows the keyword {@code for}, up to the end of the collection. */
  Expr.Loop loop() {
    String first = loopName();
    String second = in.accept(",") ? loopName() : null;
    if (!in.acceptKeyword("in")) {
      in.skipSpace();
      throw in.error("Invalid 'for' expression", "Expected the keyword \"in\". " + FOR_FORMS);
    }
    Expr collection = expressions.expression();
    return second == null
        ? new Expr.Loop(null, first, collection)
        : new Expr.Loop(first, second, collection);
  }

  private String loopName() {
    in.skipSpace();
    String name = in.identifier();
    if (name.isEmpty()) {
      throw in.error("Invalid 'for' expression", "Expected a name. " + FOR_FORMS);
    }
    return name;
  }

  private void expectInFor(String symbol) {
    in.expect(symbol, "Invalid 'for' expression", "Expected " + symbol + " here. " + FOR_FORMS);
  }
}

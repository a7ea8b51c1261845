package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticCollector;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.ParsedBody.Argument;
import dev.steppe.jobspec.hcl.syntax.ParsedBody.Nested;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses arguments and blocks in the native syntax, carrying on after each error. */
final class BodyParser {
  private final Cursor in;
  private final DiagnosticCollector report;

  /** The braces do not pair up, so what seems to be in a block may not have been meant for it. */
  private boolean unbalanced;

  /**
   * The first block closed by a brace left of its own header: likely the one that lacks a brace.
   */
  private @Nullable Range suspect;

  private boolean errorReachedEnd;

  BodyParser(Cursor in, DiagnosticCollector report) {
    this.in = in;
    this.report = report;
  }

  ParsedBody file() {
    var body = new BodyBuilder(report);
    items(body, "", false);
    while (in.at("}")) {
      report.add("Unexpected closing brace", "No block is open here.", in.here());
      unbalanced = true;
      in.advance(1);
      items(body, "", false);
    }
    if (unbalanced) {
      report.markIncomplete();
      return ParsedBody.empty(in.range(0, 0));
    }
    return body.build(in.range(0, 0));
  }

  /** Reads up to a closing brace or the end, and returns how many items there were. */
  private int items(BodyBuilder body, String blockType, boolean oneLine) {
    for (int count = 0; ; count++) {
      int start = in.position();
      try {
        start = in.skipSpaceAndNewlines();
        if (in.at("}") || in.peek() == Cursor.END) {
          return count;
        }
        item(body, blockType);
        endOfItem(start, oneLine);
      } catch (DiagnosticsException e) {
        report.markIncomplete();
        recover(e, in.at("/*") ? in.position() : start);
      }
    }
  }

  private void recover(DiagnosticsException error, int start) {
    error.diagnostics().forEach(report::add);
    Recovery.skipItem(in, start, in.position());
    errorReachedEnd = in.peek() == Cursor.END;
  }

  private void item(BodyBuilder body, String blockType) {
    int start = in.position();
    boolean quoted = in.at("\"");
    String name = quoted ? label() : dottedName();
    Range nameRange = in.since(start);
    boolean plain = !quoted && Identifiers.isValid(name);
    if (in.accept("=")) {
      if (!plain) {
        report.addUnlessHcl1("Invalid argument name", Hcl1.oddName(blockType, name), nameRange);
      }
      body.add(new Argument(name, value(), nameRange));
    } else {
      Nested block = in.limits.nested(() -> block(name, start));
      if (!plain) {
        report.addUnlessHcl1("Invalid block type", Hcl1.quotedBlockType(name), nameRange);
      }
      body.add(block);
    }
  }

  private String dottedName() {
    int start = in.position();
    if (in.identifier().isEmpty()) {
      throw in.error(
          "Argument or block definition required", "Expected name = value, or name { ... }.");
    }
    while (in.at(".") || in.isDigit(0)) {
      in.advance(1);
      in.identifier();
    }
    return in.text.substring(start, in.position());
  }

  private Expr value() {
    int start = in.position();
    try {
      return new ExpressionParser(in).expression();
    } catch (DiagnosticsException e) {
      recover(e, start);
      return new Expr.Invalid(in.since(start));
    }
  }

  private void endOfItem(int start, boolean oneLine) {
    int end = in.position();
    in.skipSpace();
    if (in.atLineEnd() || (oneLine && in.at("}"))) {
      return;
    }
    String item = in.text.substring(start, end);
    Range place = in.here();
    boolean comma = in.take(",");
    in.skipSpace();
    if (comma && (in.atLineEnd() || in.at("}"))) {
      report.addUnlessHcl1("Unexpected comma", Hcl1.trailingComma(item), place);
    } else if (!in.at("}") && !startsArgumentOrBlock()) {
      var error =
          in.error("Missing newline", "An argument or a block ends at the end of its line.");
      report.markIncomplete();
      recover(error, in.position());
    } else if (!oneLine) {
      report.addUnlessHcl1("Missing newline", Hcl1.sharedLine(item), place);
    }
  }

  private boolean startsArgumentOrBlock() {
    int start = in.position();
    boolean starts =
        !in.identifier().isEmpty() && (in.accept("=") || in.accept("{") || in.accept("\""));
    in.moveTo(start);
    return starts;
  }

  private Nested block(String type, int start) {
    List<String> labels = labels();
    Range header = in.since(start);
    openBrace(header);
    in.skipSpace();
    boolean oneLine = !in.atLineEnd();
    int first = in.position();
    var builder = new BodyBuilder(report);
    int count = items(builder, type, oneLine);
    ParsedBody body = builder.build(header);
    if (in.at("}")) {
      if (oneLine && (count > 1 || !body.blocks().isEmpty() || endsOnLaterLine(first))) {
        report.addUnlessHcl1("Invalid single-line block", Hcl1.crowdedBlock(header.text()), header);
      }
      if (suspect == null
          && indentOf(in.position()) >= 0
          && indentOf(in.position()) < indentOf(start)) {
        suspect = header;
      }
      in.advance(1);
    } else {
      unclosed(header);
    }
    return new Nested(type, labels, body, header);
  }

  private List<String> labels() {
    List<String> labels = new ArrayList<>();
    while (true) {
      int before = in.position();
      in.skipSpace();
      boolean quoted = in.at("\"");
      String label = quoted ? label() : in.identifier();
      if (!quoted && label.isEmpty()) {
        in.moveTo(before);
        return labels;
      }
      in.limits.countElement();
      labels.add(label);
    }
  }

  private String label() {
    int start = in.position();
    Expr label = new TemplateParser(in).quoted();
    if (label instanceof Expr.Literal(Value.Str(String text), Range range)
        && range.start() == start) {
      return text;
    }
    report.add(
        "Invalid string literal",
        "A name or a label cannot hold ${...}. Write $${ for the text itself, or compute labels with a dynamic block.",
        in.since(start));
    return in.text.substring(start + 1, in.position() - 1);
  }

  private void openBrace(Range header) {
    if (in.accept("{")) {
      return;
    }
    int end = in.skipSpace();
    in.skipSpaceAndNewlines();
    if (!in.take("{")) {
      in.moveTo(end);
      throw in.error(
          "Argument or block definition required",
          "Expected = to set an argument, or { to open a block.");
    }
    report.addUnlessHcl1("Invalid block definition", Hcl1.braceOnNextLine(header.text()), header);
  }

  private boolean endsOnLaterLine(int first) {
    return in.position() > first && indentOf(in.position()) >= 0;
  }

  /** How many blanks come before an offset on its line, or -1 if anything else does. */
  private int indentOf(int offset) {
    int at = offset;
    while (at > 0 && (in.text.charAt(at - 1) == ' ' || in.text.charAt(at - 1) == '\t')) {
      at--;
    }
    return at == 0 || in.text.charAt(at - 1) == '\n' ? offset - at : -1;
  }

  private void unclosed(Range header) {
    if (!unbalanced && !errorReachedEnd) {
      report.add(
          "Unclosed block",
          suspect == null
              ? "The file ends before this block's closing brace."
              : "A closing brace is missing. Going by the indentation, it is this block's.",
          suspect == null ? header : suspect);
    }
    unbalanced = true;
  }
}

package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticCollector;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.ParsedBody.Argument;
import dev.steppe.jobspec.hcl.syntax.ParsedBody.Nested;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers a body, and reports an argument that is set twice. */
final class BodyBuilder {
  private final Map<String, Argument> arguments = new LinkedHashMap<>();
  private final List<Nested> blocks = new ArrayList<>();
  private final DiagnosticCollector report;

  BodyBuilder(DiagnosticCollector report) {
    this.report = report;
  }

  void add(Argument argument) {
    Argument first = arguments.putIfAbsent(argument.name(), argument);
    if (first != null) {
      report.add(
          "Attribute redefined",
          "%s was already set on line %d. Set each argument once."
              .formatted(Names.quoted(argument.name()), first.nameRange().line()),
          argument.nameRange());
    }
  }

  void add(Nested block) {
    blocks.add(block);
  }

  ParsedBody build(Range range) {
    return new ParsedBody(List.copyOf(arguments.values()), List.copyOf(blocks), range);
  }
}

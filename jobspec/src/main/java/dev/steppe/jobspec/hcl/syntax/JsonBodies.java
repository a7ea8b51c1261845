package dev.steppe.jobspec.hcl.syntax;

import dev.steppe.jobspec.hcl.source.DiagnosticCollector;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Range;
import dev.steppe.jobspec.hcl.syntax.JsonNode.Member;
import dev.steppe.jobspec.hcl.syntax.JsonNode.Members;
import dev.steppe.jobspec.hcl.syntax.ParsedBody.Argument;
import dev.steppe.jobspec.hcl.syntax.ParsedBody.Nested;
import dev.steppe.jobspec.hcl.tree.BlockSchema;
import dev.steppe.jobspec.hcl.value.Strings;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Reads HCL written as JSON into the same tree as the native syntax gives. */
final class JsonBodies {
  private static final String COMMENT = "//";
  private static final String DYNAMIC = "dynamic";

  /** What a JSON string stands for. */
  private enum Reading {
    TEXT,
    TEMPLATE,
    EXPRESSION
  }

  private final BlockSchema schema;
  private final boolean job;
  private final SyntaxLimits limits;
  private final DiagnosticCollector report;

  /** Only in a {@code job} file are strings templates, and the blocks of the language known. */
  JsonBodies(BlockSchema schema, boolean job, SyntaxLimits limits, DiagnosticCollector report) {
    this.schema = schema;
    this.job = job;
    this.limits = limits;
    this.report = report;
  }

  /**
   * The path names the enclosing blocks; inside a dynamic block it ends in its type and "dynamic".
   */
  ParsedBody body(Members object, List<String> path) {
    var body = new BodyBuilder(report);
    for (Member member : object.members()) {
      String name = member.name().text();
      if (name.equals(COMMENT)) {
        continue;
      }
      OptionalInt labels = labels(path, name);
      try {
        if (labels.isPresent()) {
          blocks(
              new Header(name, List.of(), member.name().range()),
              labels.getAsInt(),
              member.value(),
              path,
              body);
        } else {
          body.add(
              new Argument(
                  name, expression(member.value(), reading(path, name)), member.name().range()));
        }
      } catch (DiagnosticsException e) {
        e.diagnostics().forEach(report::add);
        report.markIncomplete();
      }
    }
    return body.build(object.range());
  }

  private record Header(String type, List<String> labels, Range range) {}

  private void blocks(
      Header header, int labelCount, JsonNode node, List<String> path, BodyBuilder body) {
    for (Members object : node.objects()) {
      if (header.labels().size() == labelCount) {
        body.add(
            new Nested(
                header.type(),
                header.labels(),
                body(object, inside(path, header)),
                header.range()));
        continue;
      }
      for (Member member : object.members()) {
        List<String> labels = append(header.labels(), Strings.normalize(member.name().text()));
        blocks(
            new Header(header.type(), labels, member.name().range()),
            labelCount,
            member.value(),
            path,
            body);
      }
    }
  }

  private List<String> inside(List<String> path, Header block) {
    if (inDynamic(path)) {
      return path.subList(0, path.size() - 1);
    }
    return job && block.type().equals(DYNAMIC)
        ? append(append(path, block.labels().getFirst()), DYNAMIC)
        : append(path, block.type());
  }

  private OptionalInt labels(List<String> path, String name) {
    if (!job) {
      return schema.labels(path, name);
    } else if (path.isEmpty()) {
      return switch (name) {
        case "variable" -> OptionalInt.of(1);
        case "variables", "locals" -> OptionalInt.of(0);
        default -> schema.labels(path, name);
      };
    }
    boolean unlabelled =
        inDynamic(path)
            ? name.equals("content")
            : path.equals(List.of("variable")) && name.equals("validation");
    if (inDynamic(path) || List.of("variable", "variables", "locals").contains(path.getFirst())) {
      return unlabelled ? OptionalInt.of(0) : OptionalInt.empty();
    }
    return name.equals(DYNAMIC) ? OptionalInt.of(1) : schema.labels(path, name);
  }

  private Reading reading(List<String> path, String name) {
    if (!job || path.equals(List.of("variables"))) {
      return Reading.TEXT;
    } else if (path.equals(List.of("variable"))) {
      return name.equals("type") ? Reading.EXPRESSION : Reading.TEXT;
    }
    return inDynamic(path) && name.equals("iterator") ? Reading.EXPRESSION : Reading.TEMPLATE;
  }

  private boolean inDynamic(List<String> path) {
    return job && !path.isEmpty() && path.getLast().equals(DYNAMIC);
  }

  private Expr expression(JsonNode node, Reading reading) {
    return switch (node) {
      case JsonNode.Constant constant -> constant.expression();
      case JsonNode.Text(String text, Range range) ->
          switch (reading) {
            case TEXT -> new Expr.Literal(Value.of(Strings.normalize(text)), range);
            case TEMPLATE -> new TemplateParser(new Cursor(text, range, limits)).bare();
            case EXPRESSION -> HclParser.wholeExpression(new Cursor(text, range, limits));
          };
      case JsonNode.Items(List<JsonNode> items, Range range) ->
          new Expr.Tuple(items.stream().map(item -> expression(item, reading)).toList(), range);
      case Members(List<Member> members, Range range) ->
          new Expr.Fields(members.stream().map(member -> field(member, reading)).toList(), range);
    };
  }

  private Expr.Field field(Member member, Reading reading) {
    return new Expr.Field(expression(member.name(), reading), expression(member.value(), reading));
  }

  private static List<String> append(List<String> list, String last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}

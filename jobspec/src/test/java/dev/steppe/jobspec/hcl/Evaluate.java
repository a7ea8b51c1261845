package dev.steppe.jobspec.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.hcl.tree.Attribute;
import dev.steppe.jobspec.hcl.tree.Block;
import dev.steppe.jobspec.hcl.tree.BlockSchema;
import dev.steppe.jobspec.hcl.tree.Body;
import dev.steppe.jobspec.hcl.value.Value;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;

/** Short ways for tests to evaluate HCL. */
final class Evaluate {
  static final BlockSchema SCHEMA =
      (_, name) ->
          switch (name) {
            case "job", "group", "task", "port" -> OptionalInt.of(1);
            case "network", "service", "check", "constraint", "config" -> OptionalInt.of(0);
            default -> OptionalInt.empty();
          };

  private Evaluate() {}

  static Inputs noInputs() {
    return Inputs.of(new Random(1));
  }

  static Document document(String text) {
    return document(text, noInputs());
  }

  static Document document(String text, Inputs inputs) {
    return Hcl.evaluateJob(new Source("job.hcl", text), inputs, SCHEMA);
  }

  static List<String> errors(Document document) {
    return document.diagnostics().stream().map(Diagnostic::message).toList();
  }

  static List<String> errors(String text) {
    return errors(document(text));
  }

  static Body body(String text, Inputs inputs) {
    Document document = document(text, inputs);
    assertThat(errors(document)).isEmpty();
    assertThat(document.complete()).isTrue();
    return document.body();
  }

  static Value value(String expression) {
    return value(expression, noInputs());
  }

  static Value value(String expression, Inputs inputs) {
    return body("x = " + expression, inputs).attributes().getFirst().value();
  }

  static String text(String expression) {
    return ((Value.Str) value(expression)).value();
  }

  /** A file after evaluation, on one line and with no places, so that two can be compared. */
  static String outline(String text) {
    return outline(body(text, noInputs()));
  }

  static String outline(Body body) {
    var out = new StringBuilder();
    for (Attribute attribute : body.attributes()) {
      String value =
          attribute.value() instanceof Value.Str(String text)
              ? HclWriter.string(text)
              : HclWriter.value(attribute.value(), 0).replaceAll("\\s+", " ");
      out.append(attribute.name()).append('=').append(value).append(' ');
    }
    for (Block block : body.blocks()) {
      out.append(block.type()).append(block.labels().isEmpty() ? "" : block.labels());
      out.append('{').append(outline(block.body())).append("} ");
    }
    return out.toString().strip();
  }
}

package dev.steppe.jobspec.hcl;

import static dev.steppe.jobspec.hcl.Evaluate.document;
import static dev.steppe.jobspec.hcl.Evaluate.errors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.tree.Attribute;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SyntaxErrorsTest {
  @Test
  void anErrorShowsTheFileTheLineTheColumnAndTheLineItself() {
    Document document = document("job \"é😀\" {\r\n\tmeta = { \"😀\" = 30s }\r\n}");

    assertThat(new DiagnosticsException(document.diagnostics()))
        .hasMessage(
            """
            job.hcl:2:17: Invalid number; Numbers are decimal and have no unit. Put a duration, an address or a version in quotes, as in "30s".
              2 |   meta = { "😀" = 30s }
                |                  ^^^\
            """);
  }

  @Test
  void allErrorsComeAtOnceAndWhatIsSoundIsKept() {
    Document document =
        document(
            """
            job "web" {
              a = [1, 2
              b = "open
              c = 1 +
              d = [var.nope, uper("x")]
              group "g" {
                e = {
                  x = ]
                }
                f = <<EOF
            ${X:-1} { [ "
            EOF
                count 3
                sound = true
                sound = false
              }
            }
            """);

    assertThat(document.diagnostics())
        .map(error -> error.range().line() + " " + error.summary())
        .containsExactly(
            "3 Missing item separator",
            "3 Unterminated string",
            "4 Invalid expression",
            "5 Reference to an undeclared name",
            "5 Call to unknown function",
            "8 Invalid expression",
            "11 Extra characters in a template",
            "13 Argument or block definition required",
            "15 Attribute redefined");
    assertThat(document.complete()).isFalse();
    assertThat(Evaluate.outline(document.body()))
        .isEqualTo("job[web]{a=null b=null c=null d=null group[g]{e=null f=null sound=true}}");
    assertThat(document.body().blocks().getFirst().body().attributes()).allMatch(Attribute::failed);
  }

  @Test
  void aMissingBraceIsTracedToItsBlockByTheIndentation() {
    Document document =
        document(
            """
            job "web" {
              group "g" {
                network {
                  port "http" {}

                task "t" {
                }
              }
            }
            """);

    assertThat(errors(document))
        .singleElement()
        .asString()
        .startsWith("job.hcl:3:5: Unclosed block");
    assertThat(document.body().blocks()).isEmpty();
  }

  static List<Arguments> hcl1Habits() {
    return List.of(
        arguments("env {\n  \"a.b\" = 1\n}", "env = {\n      \"a.b\" = ...\n    }"),
        arguments("meta {\n  a.b.0 = 1\n}", "meta = {\n      \"a.b.0\" = ...\n    }"),
        arguments("env {\n  \"PORT\" = 1\n}", "leave them out: PORT = ..."),
        arguments("\"env\" {\n}", "leave them out: env { ... }"),
        arguments("env {\n  A = 1,\n}", "end the line without one: A = 1"),
        arguments("env {\n  A = 1 B = 2\n}", "a line of its own"),
        arguments("env {\n  A = 1 }", "closing brace"),
        arguments("port \"http\" { static = 80 to = 8080 }", "port \"http\" {\n      ...\n    }"),
        arguments("port \"http\" { static = 80, to = 8080 }", "port \"http\" {\n      ...\n    }"),
        arguments("network { port \"http\" {} }", "network {\n      ...\n    }"),
        arguments("env { A = 1\n}", "env {\n      ...\n    }"),
        arguments("env\n{\n}", "on the same one: env {"),
        arguments(
            "mounts = [{\n  volume_options {\n    a = 1\n  }\n}]", "volume_options = { ... }"),
        arguments("labels = { a.b = 1 }", "\"a.b\" = ..."),
        arguments("args = [\"${PORT:-80}\"]", "$${PORT:-80}"),
        arguments("format = \"%{http_code}\"", "%%{"),
        arguments("variable \"a\" {\n  type = \"list\"\n  default = []\n}", "type = list(string)"));
  }

  @ParameterizedTest
  @MethodSource("hcl1Habits")
  void anHcl1HabitGetsOneErrorThatShowsTheHcl2Form(String text, String form) {
    assertThat(errors(text + "\nafter = 1\n")).singleElement().asString().contains(form);
  }

  static List<Arguments> mistakes() {
    return List.of(
        arguments("a = 'x'", "1:5: Invalid character; Strings go in straight double quotes"),
        arguments("a = “x”", "1:5: Invalid character; Strings go in straight double quotes"),
        arguments("a = 1;", "1:6: Invalid character; HCL has no semicolons"),
        arguments("a =\u00a01", "1:4: Invalid character; The invisible character U+00A0"),
        arguments("a = 1\rb = 2\nc = 3", "1:6: Invalid character; This is a carriage return"),
        arguments("# x\rb = 2\nc = 3", "1:4: Invalid character; This is a carriage return"),
        arguments("a\0 \0=\0", "1:2: Invalid character; This is a zero byte. Is the file UTF-16"),
        arguments(
            "a = ${var.b}", "1:5: Invalid expression; An interpolation belongs inside quotes"),
        arguments("a = \"C:\\Users\"", "1:8: Invalid escape sequence"),
        arguments("a = \"${meta.3d}\"", "meta[\"3d\"]"),
        arguments("a = 10.0.0.1", "1:5: Invalid number"),
        arguments("b {\n  a = <<EOF\nx\nEOT\n}\n", "2:7: Unterminated heredoc"),
        arguments("b {\n  a = <<EOF \nx y\nEOF\n}\n", "2:12: Invalid heredoc"),
        arguments("b {\n/* never closed\n}\n", "2:1: Unterminated comment"),
        arguments("b {\n  a = 1 /* never closed\n}\n", "2:9: Unterminated comment"),
        arguments("b {\n}\n}\n", "3:1: Unexpected closing brace"),
        arguments("b {", "1:1: Unclosed block"),
        arguments("job \"${var.name}\" {}", "1:5: Invalid string literal"),
        arguments("a = uper(\"x\")", "Did you mean \"upper\"?"),
        arguments("a = { port = 1 }.prot", "Did you mean \"port\"?"),
        arguments("a = 1 / 0", "1:9: Operation failed; Cannot divide by zero."),
        arguments(
            "a = join(\",\", 5)",
            "1:15: Invalid function argument; Argument 2 of join: a list is required, not a number."),
        arguments(
            "dynamic \"b\" {\n  for_each = null\n  content {}\n}", "2:14: Invalid collection"),
        arguments("dynamic \"b\" {\n  content {}\n}", "needs the argument \"for_each\""),
        arguments("dynamic \"b\" {\n  for_each = []\n}", "one content block"),
        arguments(
            "dynamic \"b\" {\n  for_each = []\n  label = []\n  content {}\n}",
            "Did you mean \"labels\"?"),
        arguments(
            "dynamic \"b\" {\n  for_each = [1, 2]\n  content {\n    a = b.vaule\n  }\n}",
            "Did you mean \"value\"?"),
        arguments("{\"job\": {\"a\": {\"x\": 1,}}}", "1:23: Invalid JSON"),
        arguments("{\"job\": {\"a\": {\n\"x\": \"${1 +}\"}}}", "2:6: Invalid expression"),
        arguments("{\"job\": {\"a\": 5}}", "1:15: Incorrect JSON value type"),
        arguments("{\"x\": 1, \"x\": 2}", "1:10: Attribute redefined"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeGetsOneErrorThatNamesIt(String text, String message) {
    assertThat(errors(text)).singleElement().asString().contains(message);
  }

  @Test
  void controlCharactersInTheFileDoNotReachTheTerminal() {
    assertThat(document("a = \033[2J").diagnostics().getFirst().render()).doesNotContain("\033");
  }
}

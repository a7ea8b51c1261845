package dev.steppe.jobspec.hcl;

import static dev.steppe.jobspec.hcl.Evaluate.document;
import static dev.steppe.jobspec.hcl.Evaluate.errors;
import static dev.steppe.jobspec.hcl.Evaluate.noInputs;
import static dev.steppe.jobspec.hcl.Evaluate.outline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.hcl.source.Source;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest {
  private static final String ONE = "variable \"image\" {\n  default = \"a\"\n}\nx = var.image\n";

  private static Inputs flags(String... flags) {
    return noInputs().withFlags(List.of(flags));
  }

  private static Inputs file(String text) {
    return noInputs().withVariableFiles(List.of(new Source("prod.vars", text)));
  }

  @Test
  void aFlagBeatsAFileWhichBeatsTheEnvironmentWhichBeatsTheDefault() {
    Inputs inputs =
        flags("a=first", "a=flag=1")
            .withVariableFiles(
                List.of(new Source("1", "a = 1\nb = 1\n"), new Source("2", "b = \"file\"")))
            .withEnvironment(
                Map.of(
                    "NOMAD_VAR_a",
                    "env",
                    "NOMAD_VAR_b",
                    "env",
                    "NOMAD_VAR_c",
                    "env",
                    "NOMAD_VAR_other",
                    "secret",
                    "d",
                    "no"));

    Document document =
        document(
            "variables {\na = \"\"\nb = \"\"\nc = \"\"\nd = \"default\"\n}\nx = values(var)",
            inputs);

    assertThat(errors(document)).isEmpty();
    assertThat(outline(document.body()))
        .isEqualTo("x=[\"flag=1\", \"file\", \"env\", \"default\"]");
    assertThat(document.variableFlags()).isEqualTo(Map.of("a", "flag=1", "c", "env"));
    assertThat(document.variables()).isEqualTo("a = 1\nb = 1\n\nb = \"file\"\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                          | [1]          | "[1]"
          type = string               | ${x} "y"     | "$${x} \\"y\\""
          type = number               | 1.50         | 1.5
          default = 1                 | 5            | 5
          default = "x"               | 5            | "5"
          default = null              | [1]          | [1]
          type = bool                 | true         | true
          type = list(string)         | ["a", 1]     | ["a", "1"]
          type = set(number)          | [2, "1", 2]  | [1, 2]
          type = map(bool)            | {a = "true"} | { a = true }
          type = object({a = string}) | {a=1, b=2}   | { a = "1" }
          """)
  void theTypeDecidesHowAFlagIsRead(String declaration, String text, String expected) {
    String job = "variable \"v\" {\n" + declaration + "\n}\nx = var.v";

    assertThat(outline(Evaluate.body(job, flags("v=" + text)))).isEqualTo("x=" + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type = number       | hunter2     | a number is required
          type = list(number) | ["hunter2"] | element 0: a number is required
          type = list(string) | hunter2     | it must be written in HCL
          type = list(string) | ["hunter2   | it must be written in HCL
          default = ["a"]     | []          | a tuple of length 1 is required
          """)
  void aFlagOfTheWrongTypeIsNamedButNeverShown(String declaration, String text, String cause) {
    Document document =
        document("variable \"v\" {\n" + declaration + "\n}\nx = var.v", flags("v=" + text));

    assertThat(document.diagnostics())
        .singleElement()
        .satisfies(error ->
            assertThat(error.render()).contains("-var v", cause).doesNotContain("hunter2"));
  }

  @Test
  void anUnsetVariableIsOneErrorWhetherOrNotItIsUsed() {
    assertThat(
            errors(
                "variable \"a\" {}\nvariable \"b\" {}\nlocals {\n c = var.a\n}\nx = upper(try(local.c, null))\ny = var.a"))
        .satisfiesExactly(
            first -> assertThat(first).contains("1:1: Unset variable \"a\"", "NOMAD_VAR_a"),
            second -> assertThat(second).contains("2:1: Unset variable \"b\""));
  }

  @Test
  void aValueForAnUndeclaredVariableIsRefusedUnlessStrictnessIsOff() {
    assertThat(errors(document(ONE, flags("imgae=b"))))
        .singleElement()
        .asString()
        .contains("Did you mean \"image\"?");
    assertThat(errors(document(ONE, file("\nimgae = 1"))))
        .singleElement()
        .asString()
        .startsWith("prod.vars:2:1: Undefined variable");
    assertThat(errors(document(ONE, flags("image"))))
        .singleElement()
        .asString()
        .contains("-var name=value");
    assertThat(
            errors(document(ONE, file("other = 1").withFlags(List.of("more=1")).withStrict(false))))
        .isEmpty();
  }

  @Test
  void variableFilesAndDefaultsHoldOnlyConstants() {
    assertThat(errors(document(ONE, file("image = upper(\"a\")"))))
        .singleElement()
        .asString()
        .contains("prod.vars:1:9: Function calls not allowed");
    assertThat(errors(document(ONE, file("image = nginx"))))
        .singleElement()
        .asString()
        .contains("put it in quotes");
    assertThat(errors("variables {\n a = \"${attr.x}\"\n}"))
        .singleElement()
        .asString()
        .contains("Variables not allowed");
    assertThat(outline(Evaluate.body(ONE, file("{\"image\": \"${x}\"}")))).isEqualTo("x=\"$${x}\"");
  }

  @Test
  void aVariableFileMayBeSavedByAnyEditor() {
    assertThat(outline(Evaluate.body(ONE, file("\uFEFF\timage\t= <<E\r\né\r\nE"))))
        .isEqualTo("x=\"é\\n\"");
  }

  @Test
  void validationPointsAtTheValueThatBreaksIt() {
    String job =
        """
        variable "count" {
          default = 1
          validation {
            condition     = var.count > 0
            error_message = "Run at least one."
          }
        }
        """;

    assertThat(errors(job)).isEmpty();
    assertThat(errors(document(job, file("count = 0"))))
        .containsExactly(
            "prod.vars:1:9: Invalid value for variable \"count\"; Run at least one. (The rule is at job.hcl:3:3.)");
  }

  @Test
  void badDeclarationsAreNamed() {
    assertThat(errors(ONE + ONE.replace("x =", "y =")))
        .singleElement()
        .asString()
        .contains("5:1: Duplicate variable");
    assertThat(errors("variable \"a\" {\n default = 1\n tpye = number\n}"))
        .singleElement()
        .asString()
        .contains("Did you mean \"type\"?");
    assertThat(errors("variable \"a\" {\n type = number\n default = \"x\"\n}"))
        .singleElement()
        .asString()
        .contains("3:12: Invalid value");
    assertThat(errors("variable {}")).singleElement().asString().contains("Invalid variable name");
    assertThat(errors("locals {\n a {}\n}"))
        .singleElement()
        .asString()
        .contains("Unsupported block type");
  }

  @Test
  void localsMayComeInAnyOrderButNotInACircle() {
    assertThat(outline("x = local.a\nlocals {\n a = local[\"b\"] + 1\n}\nlocals {\n b = 1\n}"))
        .isEqualTo("x=2");
    assertThat(errors("locals {\n a = local.b\n b = local.a\n}\nx = local.a"))
        .singleElement()
        .asString()
        .contains("3:6: Cycle in locals");
    assertThat(errors("locals {\n a = try(local.b, 1)\n b = nope()\n}"))
        .singleElement()
        .asString()
        .contains("3:6: Call to unknown function");
  }

  @Test
  void aLocalIsEvaluatedOnce() {
    assertThat(outline("locals {\n id = uuidv4()\n}\nx = local.id == local.id"))
        .isEqualTo("x=true");
  }
}

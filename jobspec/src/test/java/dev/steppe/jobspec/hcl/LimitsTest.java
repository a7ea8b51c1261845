package dev.steppe.jobspec.hcl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.value.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("slow")
class LimitsTest {
  private static final String DEEP = "Nesting too deep";
  private static final String WORK = "Too much work";
  private static final String LONG = "String too long";
  private static final String TEXT = "Too much text";
  private static final String LARGE = "File too large";
  private static final String ERRORS = "Too many errors";
  private static final int MANY = 100_000;

  /** A string of a million characters, as {@code local.big}. */
  private static final String BIG =
      "locals {\n big = join(\"\", [for i in range(100) : format(\"%10000s\", \"\")])\n}\n";

  private record Hostile(String name, String refusal, Supplier<String> text) {}

  private static final List<Hostile> HOSTILE =
      List.of(
          new Hostile("50 MB", LARGE, () -> "\n".repeat(50_000_000)),
          new Hostile("many values", LARGE, () -> "x = [" + "1,".repeat(2_000_000) + "]"),
          new Hostile("many blocks", LARGE, () -> "a {}\n".repeat(800_000)),
          new Hostile("many labels", LARGE, () -> "a ".repeat(2_000_000) + "{}"),
          new Hostile("many JSON values", LARGE, () -> "{\"x\":[" + "1,".repeat(2_000_000) + "1]}"),
          new Hostile("many lines", LARGE, () -> "x = <<E\n" + "\n".repeat(4_000_000) + "E"),
          new Hostile("operator chain", LARGE, () -> "x = 1" + "+1".repeat(2_000_000)),
          new Hostile("step chain", LARGE, () -> "x = a" + ".b".repeat(2_000_000)),
          new Hostile("many errors", ERRORS, () -> "= 1\n".repeat(1_000_000)),
          new Hostile("errors on one line", ERRORS, () -> "a=1 ".repeat(1_000_000)),
          new Hostile("closing braces", ERRORS, () -> "}".repeat(MANY)),
          new Hostile(
              "lines after an error",
              "Invalid expression",
              () -> "x = [=" + "\n".repeat(4_000_000)),
          new Hostile(
              "a wide gap",
              "Missing newline",
              () -> "x = " + "1 + 1 ? 1 : ".repeat(60) + "1" + " ".repeat(4_000_000) + "1"),
          new Hostile(
              "abandoned text",
              TEXT,
              () -> BIG + looped("can(\"${local.big}${local.big}${null}\")")),
          new Hostile(
              "sorting",
              "Too much",
              () ->
                  BIG
                      + looped(
                          "length(setunion([[local.big]], [for c in range(999) : [c]], setproduct(range(999), range(9))))")),
          new Hostile("brackets", DEEP, () -> "x = " + "[".repeat(MANY)),
          new Hostile("parentheses", DEEP, () -> "x = " + "(".repeat(MANY)),
          new Hostile("objects", DEEP, () -> "x = " + "{a=".repeat(MANY)),
          new Hostile("calls", DEEP, () -> "x = " + "f(1||1&&1==1<1+1*".repeat(MANY)),
          new Hostile("blocks", DEEP, () -> "a {\n".repeat(MANY)),
          new Hostile("negations", DEEP, () -> "x = " + "!-".repeat(MANY)),
          new Hostile("conditionals", DEEP, () -> "x = " + "a ? 1 : ".repeat(MANY)),
          new Hostile("templates", DEEP, () -> "x = " + "\"${".repeat(MANY)),
          new Hostile("directives", DEEP, () -> "x = \"" + "%{if a}".repeat(50_000) + "\""),
          new Hostile("splats", DEEP, () -> "x = a" + "[*]".repeat(MANY)),
          new Hostile("JSON", DEEP, () -> "{\"x\":" + "[".repeat(MANY)),
          new Hostile("jsondecode", DEEP, () -> "x = jsondecode(\"" + "[".repeat(MANY) + "\")"),
          new Hostile("yamldecode", DEEP, () -> "x = yamldecode(\"" + "[".repeat(MANY) + "\")"),
          new Hostile(
              "value of locals", DEEP, () -> locals(5000, "1", i -> "[local.a" + (i - 1) + "]")),
          new Hostile(
              "forward locals", DEEP, () -> locals(5000, "local.a1", i -> "local.a" + (i + 1))),
          new Hostile(
              "forward calls",
              DEEP,
              () ->
                  locals(
                      5000,
                      "local.a1",
                      i -> "try([for x in [1] : upper(local.a" + (i + 1) + ")], 1)")),
          new Hostile(
              "forward loops",
              DEEP,
              () ->
                  locals(5000, "local.a1", i -> "{for k, x in var : x => local.a" + (i + 1) + "}")
                      + "variables { v = 1 }"),
          new Hostile(
              "doubling list",
              WORK,
              () -> locals(60, "1", i -> "[local.a%1$d, local.a%1$d]".formatted(i - 1))),
          new Hostile(
              "doubling string",
              TEXT,
              () -> locals(90, "\"ab\"", i -> "\"${local.a%1$d}${local.a%1$d}\"".formatted(i - 1))),
          new Hostile(
              "squaring",
              "1e308",
              () -> locals(90, "99", i -> "local.a%1$d * local.a%1$d".formatted(i - 1))),
          new Hostile("nested for", WORK, () -> looped("1")),
          new Hostile("objects in a loop", WORK, () -> looped("{ a = b }")),
          new Hostile("try", WORK, () -> "x = try(" + looped("1").substring(4) + ", 1)"),
          new Hostile("failures", WORK, () -> looped("can([[[[[[[[{}.a]]]]]]]])")),
          new Hostile(
              "failed conversions",
              WORK,
              () -> looped("can(convert([[[\"x\"]]], list(list(list(number)))))")),
          new Hostile("fractions", WORK, () -> looped("(b + 0.1) / 7 * 1e-300")),
          new Hostile("large numbers", WORK, () -> looped("1e300")),
          new Hostile("formats", WORK, () -> looped("format(\"%e\", 1e-300)")),
          new Hostile("conditions", WORK, () -> looped("true ? [{ a = 1 }] : [{ b = \"\" }, {}]")),
          new Hostile(
              "dates", WORK, () -> looped("formatdate(\"MMMM\", \"2030-01-01T00:00:00Z\")")),
          new Hostile("addresses", WORK, () -> looped("cidrhost(\"fd00::/64\", b)")),
          new Hostile(
              "patterns", WORK, () -> looped("regex_replace(\"\", \"(?i)[\\\\pL\\\\PL]\", \"\")")),
          new Hostile("small YAML", WORK, () -> looped("yamldecode(\"a: 1\")")),
          new Hostile("sets", WORK, () -> looped("setunion([for c in range(99) : { a = c }])")),
          new Hostile(
              "template for",
              WORK,
              () -> "x = \"" + "%{for a in range(999)}".repeat(4) + "%{endfor}".repeat(4) + "\""),
          new Hostile(
              "dynamic",
              WORK,
              () ->
                  "dynamic \"a\" {\nfor_each = range(999)\ncontent {\n".repeat(4)
                      + "}\n}\n".repeat(4)),
          new Hostile(
              "setproduct", WORK, () -> "x = setproduct(range(999), range(999), range(999))"),
          new Hostile("range", "at most 1024", () -> "x = range(1e18)"),
          new Hostile("exponent", "1e308", () -> "x = 1e999999999"),
          new Hostile("small exponent", "1e308", () -> "x = 1 + \"1e-999999999\""),
          new Hostile("digits", "at most 1000", () -> "x = " + "9".repeat(4_000_000)),
          new Hostile("pow", "not a finite", () -> "x = pow(10, 1e9)"),
          new Hostile("width", "at most 10000", () -> "x = format(\"%99999999999d\", 1)"),
          new Hostile("precision", "at most 10000", () -> "x = format(\"%.999999f\", 1)"),
          new Hostile("indent", LONG, () -> "x = indent(4000000, \"\\n\\n\")"),
          new Hostile("replace", LONG, () -> BIG + "x = replace(\"aaaaaaaaaa\", \"a\", local.big)"),
          new Hostile(
              "search",
              WORK,
              () -> BIG + "x = replace(local.big, \"${substr(local.big, 0, 500000)}x\", \"\")"),
          new Hostile("split", WORK, () -> BIG + "x = split(\" \", local.big)"),
          new Hostile(
              "escapes",
              LONG,
              () -> locals(30, "\"\\\\\"", i -> "jsonencode(local.a" + (i - 1) + ")")),
          new Hostile("repeated text", TEXT, () -> BIG + "x = [for i in range(999) : local.big]"),
          new Hostile(
              "repeated YAML",
              TEXT,
              () -> BIG + "x = [for i in range(999) : strlen(yamlencode(local.big))]"),
          new Hostile("endless file", LONG, () -> "x = file(\"endless\")"),
          new Hostile(
              "combining marks",
              WORK,
              () -> "x = strlen(\"a" + "\u0301\u0316".repeat(500_000) + "\")"),
          new Hostile(
              "YAML aliases",
              WORK,
              () ->
                  "x = yamldecode(<<E\n- &a0 x\n"
                      + lines(40, i -> "- &a%d [*a%2$d, *a%2$d]".formatted(i, i - 1))
                      + "E\n)"),
          new Hostile("long YAML", WORK, () -> BIG + "x = yamldecode(local.big)"),
          new Hostile("bcrypt cost", "at most 12", () -> "x = bcrypt(\"a\", 31)"),
          new Hostile("bcrypt calls", WORK, () -> looped("bcrypt(\"a\", 4)")),
          new Hostile("regex repeats", "larger than", () -> regex("a", "((a{1000}){1000}){1000}")),
          new Hostile(
              "regex flags", "larger than", () -> regex("a", "(a{1000})(?i){1000}(?i){1000}")),
          new Hostile("regex classes", "larger than", () -> regex("a", "(a{1000}[)][(]b){1000}")),
          new Hostile("regex length", "longer than", () -> regex("a", "(".repeat(MANY))),
          new Hostile("regex folding", "(?i)", () -> regex("a", "(?i)[\\\\x{1000}-\\\\x{2000}]")),
          new Hostile("regex rescans", WORK, () -> regex("a".repeat(MANY), "a*b|a")),
          new Hostile("regex threads", WORK, () -> regex("a".repeat(MANY), "(a?){50}(?:a?){130}b")),
          new Hostile("regex options", WORK, () -> regex("a".repeat(MANY), "a{0,495}?b")),
          new Hostile("regex anchors", WORK, () -> regex("a".repeat(MANY), "\\\\B{999}b")),
          new Hostile(
              "regex groups",
              WORK,
              () -> regex("a".repeat(MANY), "(?:a".repeat(160) + ")*".repeat(160))));

  @Test
  @Timeout(300)
  void hostileFilesAreRefusedWithinASmallHeapAndStack() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process child =
        new ProcessBuilder(
                java,
                "-Xmx96m",
                "-Xss512k",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                LimitsTest.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      String output = new String(child.getInputStream().readAllBytes(), UTF_8);
      assertThat(output.lines())
          .containsExactlyElementsOf(
              HOSTILE.stream().map(each -> each.name() + " refused").toList());
    } finally {
      child.destroyForcibly();
    }
  }

  static void main() {
    HOSTILE.forEach(each -> System.out.println(each.name() + " " + outcome(each)));
  }

  private static String outcome(Hostile hostile) {
    Document document =
        Evaluate.document(hostile.text().get(), Evaluate.noInputs().withFiles(new MemoryDisk()));
    List<String> errors = document.diagnostics().stream().map(Diagnostic::render).toList();
    boolean refused =
        errors.stream().anyMatch(error -> error.contains(hostile.refusal()))
            && errors.stream().allMatch(error -> error.length() < 1000);
    return refused ? "refused" : "gave " + errors.stream().limit(2).toList();
  }

  @Test
  void longChainsAndLargeHonestFilesAreFine() {
    assertThat(Evaluate.value("0" + " + 1".repeat(50_000))).isEqualTo(Value.of(50_000));
    assertThat(Evaluate.errors(locals(5000, "0", i -> "local.a" + (i - 1) + " + 1"))).isEmpty();
    assertThat(Evaluate.errors("x = " + "[".repeat(63) + "]".repeat(63))).isEmpty();
    assertThat(Evaluate.text("<<E\n" + ("x".repeat(99) + "\n").repeat(40_000) + "E"))
        .hasSize(4_000_000);
    assertThat(
            Evaluate.errors(
                "locals {\n m = { for i in range(1000) : i => i }\n}\nx = [for k in keys(local.m) : lookup(local.m, k, 0) + length(local.m)]"))
        .isEmpty();
  }

  private static String looped(String expression) {
    return "x = [for a in range(999) : length([for b in range(999) : " + expression + "])]";
  }

  private static String regex(String text, String pattern) {
    return "x = regex_replace(\"" + text + "\", \"" + pattern + "\", \"\")";
  }

  private static String locals(int count, String first, IntFunction<String> next) {
    return "locals {\na0 = "
        + first
        + "\n"
        + lines(count, i -> "a" + i + " = " + next.apply(i))
        + "}\n";
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.rangeClosed(1, count).mapToObj(line).collect(joining("\n", "", "\n"));
  }
}

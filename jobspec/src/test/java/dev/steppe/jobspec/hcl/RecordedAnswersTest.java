package dev.steppe.jobspec.hcl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.steppe.jobspec.hcl.function.Functions;
import dev.steppe.jobspec.hcl.tree.Body;
import dev.steppe.jobspec.hcl.value.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * Holds Steppe to what Nomad 1.11.3 answered. Each case in the files is an expression, and a line
 * with {@code =>} and its value as JSON, or {@code error}. The answers come from {@code nomad job
 * run -output} on a job that has the expression in its meta; {@code -Drecord=/path/to/nomad} asks
 * again and rewrites them.
 */
class RecordedAnswersTest {
  private static final Path FOLDER = Path.of("src/test/resources/hcl");
  private static final List<Path> FILES =
      List.of(FOLDER.resolve("expressions.txt"), FOLDER.resolve("functions.txt"));
  private static final String ANSWER = "=> ";
  private static final String ERROR = "error";

  private record Case(String expression, String answer) {
    String job() {
      return "job \"j\" {\n  meta {\n    x = jsonencode(\n" + expression + "\n)\n  }\n}\n";
    }
  }

  @BeforeAll
  static void recordIfAsked() throws Exception {
    String nomad = System.getProperty("record");
    for (Path file : nomad == null ? List.<Path>of() : FILES) {
      var out = new StringBuilder();
      for (Case each : cases(file)) {
        out.append(each.expression())
            .append('\n')
            .append(ANSWER)
            .append(ask(nomad, each))
            .append('\n');
      }
      Files.writeString(file, out);
    }
  }

  @TestFactory
  Stream<DynamicTest> expressions() throws IOException {
    return check(FILES.getFirst());
  }

  @TestFactory
  Stream<DynamicTest> functions() throws IOException {
    return check(FILES.getLast());
  }

  @Test
  void everyFunctionHasARecordedCase() throws IOException {
    Set<String> needADisk =
        Set.of(
            "abspath",
            "basename",
            "dirname",
            "file",
            "filebase64",
            "fileexists",
            "fileset",
            "pathexpand");
    String recorded = Files.readString(FILES.getLast());

    assertThat(Functions.names())
        .allMatch(name -> needADisk.contains(name) || recorded.contains(name + "("));
  }

  private static Stream<DynamicTest> check(Path file) throws IOException {
    return cases(file).stream()
        .map(each ->
            dynamicTest(
                each.expression(),
                () -> {
                  Document document = Evaluate.document(each.job());
                  assertThat(answer(document))
                      .as("%s", Evaluate.errors(document))
                      .isEqualTo(each.answer());
                }));
  }

  private static String answer(Document document) {
    if (!document.diagnostics().isEmpty()) {
      return ERROR;
    }
    Body meta = document.body().blocks().getFirst().body().blocks().getFirst().body();
    return ((Value.Str) meta.attributes().getFirst().value()).value();
  }

  private static List<Case> cases(Path file) throws IOException {
    List<Case> cases = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith(ANSWER)) {
        cases.add(new Case(String.join("\n", lines), line.substring(ANSWER.length())));
        lines.clear();
      } else {
        lines.add(line);
      }
    }
    return cases;
  }

  private static String ask(String nomad, Case each) throws Exception {
    Process process =
        new ProcessBuilder(nomad, "job", "run", "-output", "-")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (OutputStream input = process.getOutputStream()) {
      input.write(each.job().getBytes(UTF_8));
    }
    byte[] output = process.getInputStream().readAllBytes();
    return process.waitFor() == 0
        ? new JsonMapper().readTree(output).at("/Job/Meta/x").asString()
        : ERROR;
  }
}

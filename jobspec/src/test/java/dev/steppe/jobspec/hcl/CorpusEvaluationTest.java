package dev.steppe.jobspec.hcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("corpus")
class CorpusEvaluationTest {
  private static final Path CORPUS = Path.of("../../shared/corpus");

  @Test
  void everyRealJobFileEvaluatesAndWindowsLineEndsChangeNothing() throws IOException {
    assumeTrue(Files.isDirectory(CORPUS) || "true".equals(System.getenv("CI")), "no corpus");
    List<Path> files;
    try (Stream<Path> all = Files.walk(CORPUS)) {
      files = all.filter(file -> file.toString().endsWith(".nomad.hcl")).toList();
    }

    assertThat(files).hasSize(200);
    for (Path file : files) {
      String text = SavedText.decode(file.toString(), Files.readAllBytes(file));
      assertThat(Evaluate.errors(text)).as("%s", file).isEmpty();
      assertThat(Evaluate.outline("\uFEFF" + text.strip().replace("\n", "\r\n")))
          .as("%s", file)
          .isEqualTo(Evaluate.outline(text));
    }
  }
}

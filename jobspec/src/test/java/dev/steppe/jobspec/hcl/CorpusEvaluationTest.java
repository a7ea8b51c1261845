package dev.steppe.jobspec.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.job.Corpus;
import dev.steppe.jobspec.text.SavedText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("corpus")
class CorpusEvaluationTest {

  @Test
  void everyRealJobFileEvaluatesAndWindowsLineEndsChangeNothing() throws IOException {
    List<Path> files = Corpus.samples().stream().map(Corpus.Sample::path).toList();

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

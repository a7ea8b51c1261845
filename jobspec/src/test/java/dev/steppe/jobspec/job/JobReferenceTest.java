package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class JobReferenceTest {
  @Test
  void thePageMatchesTheDeclarations() throws IOException {
    Path page = Path.of("../docs/reference/job-reference.md");
    if (Boolean.getBoolean("steppe.regenerate")) {
      Files.writeString(page, JobReference.markdown());
    }

    assertThat(Files.readString(page))
        .as("docs/reference/job-reference.md is stale; its first lines say how to rewrite it")
        .isEqualToNormalizingNewlines(JobReference.markdown());
  }
}

package dev.steppe.jobspec.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.read.JobReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whole jobs against Nomad 1.11.3. Each answer is what {@code nomad job run -output FILE} printed,
 * less its null fields.
 */
class RecordedJobsTest {
  private static final Path FOLDER = Path.of("src/test/resources/hcl");

  @ParameterizedTest
  @CsvSource({"dynamic.nomad.hcl, nomad/dynamic.json", "written-as.json, nomad/written-as.json"})
  void givesTheJobThatNomadSends(String file, String answer) throws IOException {
    assertThat(JobReader.read(Files.readString(FOLDER.resolve(file))))
        .isEqualTo(JobReader.read(Files.readString(FOLDER.resolve(answer))));
  }
}

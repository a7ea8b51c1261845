package dev.steppe.jobspec.hcl;

import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the fuzzer's seed files, and whatever it has saved beside them in {@code findings}. */
class FuzzFindingsTest {
  static List<Path> findings() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/hcl"))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("findings")
  void isHandled(Path finding) throws IOException {
    byte[] input = Files.readAllBytes(finding);

    assertThatNoException().isThrownBy(() -> HclFuzzer.fuzzerTestOneInput(input));
  }
}

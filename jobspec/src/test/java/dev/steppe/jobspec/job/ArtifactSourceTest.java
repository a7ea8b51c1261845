package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArtifactSourceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://h/a.tar.gz                    | http https://h/a.tar.gz  tar.gz {}
          https://h/a.zip//bin?x=1&archive=tgz  | http https://h/a.zip?x=1 bin tgz {archive=tgz}
          https://h/a.zip?archive=false         | http https://h/a.zip   {archive=false}
          git::https://h/r.git//a/b?ref=v%2B1   | git https://h/r.git a/b  {ref=v+1}
          git://h/r                             | git git://h/r   {}
          github.com/o/r//docs?depth=1          | git https://github.com/o/r.git docs  {depth=1}
          https://h/${attr.cpu.arch}.zip        | http https://h/${attr.cpu.arch}.zip  zip {}
          """)
  void aSourceIsSplitIntoItsParts(String written, String parts) {
    var artifact = new Artifact(written, "local/", "any", Map.of(), Map.of(), false, false);

    ArtifactSource source = ArtifactSource.of(artifact, UnaryOperator.identity());

    assertThat(
            String.join(
                " ",
                source.getter(),
                source.url(),
                source.folder(),
                source.format(),
                source.options().toString()))
        .isEqualTo(parts);
    assertThat(source.refusals()).isEmpty();
  }
}

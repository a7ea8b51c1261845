package dev.steppe.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Maven runs this after {@code package}, and names the archive. */
@Tag("archive")
@EnabledIfSystemProperty(named = "steppe.archive", matches = ".+")
class ArchiveTest {
  private final Path folder = TestServices.newFolder();
  private final int port = TestServices.freePort();

  @Test
  void theUnpackedArchiveRunsTheExample() throws IOException {
    Path home = Files.createDirectory(folder.resolve("my steppe"));
    Program.start(
            List.of(
                "tar",
                "-xzf",
                System.getProperty("steppe.archive"),
                "--strip-components=1",
                "-C",
                home.toString()),
            Map.of())
        .result()
        .succeeds();
    Path link = Files.createSymbolicLink(folder.resolve("steppe"), home.resolve("bin/steppe"));
    int example = TestServices.freePort();

    try (Program dev = start(link, "dev", "-port=" + port, "-data-dir=" + folder.resolve("data"))) {
      assertThat(dev.awaitOutput("Ctrl-C").out())
          .contains("my steppe/bin/steppe", "my steppe/examples/hello.nomad.hcl");
      start(link, "job", "run", "-var=port=" + example, home + "/examples/hello.nomad.hcl")
          .result()
          .succeeds();

      assertThat(Http.get(URI.create("http://127.0.0.1:" + example)).body())
          .contains("Hello from Steppe");
      assertThat(start(link, "version").result().succeeds()).startsWith("Steppe v");
    }
  }

  private Program start(Path launcher, String... arguments) {
    return Program.start(
        Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments)).toList(),
        Map.of(
            "JAVA_HOME",
            System.getProperty("java.home"),
            "STEPPE_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1",
            "NOMAD_ADDR",
            "http://127.0.0.1:" + port));
  }
}

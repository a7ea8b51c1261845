package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobHcl;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Nomad's own CLI parses a file itself and sends JSON, which must mean what the file means to us.
 */
@Tag("nomad")
class StockCliTest {
  /** Fields of Nomad 2.0, which the CLI of 1.11.3 refuses. */
  private static final String AFTER_THE_CLI = "(max_run_duration|run_on_first_render)";

  private static Path nomad;

  /** With {@code -output} the CLI sends nothing. This is where it would, and nobody answers. */
  private static ServerSocket nowhere;

  @BeforeAll
  static void findNomad() throws IOException {
    Stream<Path> onPath =
        Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .map(folder -> Path.of(folder, "nomad"));
    nomad =
        Stream.concat(Stream.ofNullable(System.getenv("NOMAD_BIN")).map(Path::of), onPath)
            .filter(Files::isRegularFile)
            .findFirst()
            .orElse(null);
    nowhere = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
  }

  @AfterAll
  static void close() throws IOException {
    nowhere.close();
  }

  private static Job sentFor(Path file) {
    var command =
        new ProcessBuilder(nomad.toString(), "job", "run", "-output", file.toString())
            .redirectErrorStream(true);
    command.environment().keySet().removeIf(name -> name.startsWith("NOMAD_"));
    command.environment().put("NOMAD_ADDR", "http://127.0.0.1:" + nowhere.getLocalPort());
    try (var out = command.start().getInputStream()) {
      String json = new String(out.readAllBytes(), StandardCharsets.UTF_8);
      assertThat(json).as("what the CLI made of %s", file).startsWith("{");
      return JobReader.read(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Tag("corpus")
  @Test
  void everyCorpusJobMeansTheSame() {
    Corpus.require(nomad != null, "the nomad CLI");

    Corpus.forEverySample(
        sample -> JobDiff.between(sentFor(sample.path()), sample.read().job()).changes());
  }

  @Test
  void everyFieldHasTheNamesThatNomadGivesIt(@TempDir Path folder) throws IOException {
    Corpus.require(nomad != null, "the nomad CLI");
    Job job = ArbitraryJobs.full();

    String text = JobHcl.render(job).replaceAll("(?m)^ *%s +=.*".formatted(AFTER_THE_CLI), "");

    Job sent = sentFor(Files.writeString(folder.resolve("full.nomad.hcl"), text));

    // In that one place, Nomad's parser takes a static port for a dynamic one.
    assertThat(JobDiff.between(job, sent).changes())
        .filteredOn(change -> !change.path().contains("sidecar_task.resources.network.port"))
        .hasSize(2)
        .allMatch(change -> change.path().matches(".*\\." + AFTER_THE_CLI));
  }
}

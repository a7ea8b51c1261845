package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.hcl.source.DiagnosticsException;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.read.JobReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Other people's job files, each with Nomad's parse of it. They are kept outside the project. */
public final class Corpus {
  private static final String SUFFIX = ".nomad.hcl";

  /** One job file. */
  public record Sample(Path path) {
    public Source source() {
      return new Source(toString(), text(path));
    }

    public JobFile read() {
      return JobReader.read(source(), TestJobs.inputs());
    }

    /** What Nomad's parse route answered. */
    public JsonNode recorded() {
      return JsonMapper.shared().readTree(text(Path.of(path.toString().replace(SUFFIX, ".json"))));
    }

    @Override
    public String toString() {
      return path.getParent().getFileName()
          + "/"
          + path.getFileName().toString().replace(SUFFIX, "");
    }
  }

  private Corpus() {}

  /** Runs a check on every file, and reports what it says of all of them at once. */
  static void forEverySample(Function<Sample, List<?>> faults) {
    List<Sample> samples = samples();
    var found = new ArrayList<String>();
    for (Sample sample : samples) {
      try {
        faults.apply(sample).forEach(fault -> found.add("\n" + sample + " " + fault));
      } catch (DiagnosticsException e) {
        found.add("\n" + sample + " " + e.diagnostics().stream().map(Diagnostic::message).toList());
      }
    }
    assertThat(samples).hasSize(200);
    assertThat(found).isEmpty();
  }

  /** Every file. Where there are none the calling test is skipped, except in CI. */
  public static List<Sample> samples() {
    Optional<Path> folder =
        Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
            .map(parent -> parent.resolve("shared/corpus"))
            .filter(Files::isDirectory)
            .findFirst();
    require(folder.isPresent(), "the corpus of job files");
    try (Stream<Path> files = Files.walk(folder.orElseThrow().toRealPath())) {
      return files
          .filter(file -> file.toString().endsWith(SUFFIX))
          .sorted()
          .map(Sample::new)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Skips the calling test for want of something, or fails it in CI. */
  public static void require(boolean present, String what) {
    assertThat(present || !"true".equals(System.getenv("CI"))).as("CI has " + what).isTrue();
    assumeTrue(present, "needs " + what);
  }

  private static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

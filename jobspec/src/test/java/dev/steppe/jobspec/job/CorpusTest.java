package dev.steppe.jobspec.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.diff.JobDiff;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.hcl.source.Diagnostic;
import dev.steppe.jobspec.read.JobFormat;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobHcl;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.jobspec.validate.JobValidator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("corpus")
public class CorpusTest {

  private static List<Change> changes(Job a, Job b) {
    List<Change> changes = JobDiff.between(a, b).changes();
    assertThat(JobEquivalence.digest(a).equals(JobEquivalence.digest(b)))
        .isEqualTo(changes.isEmpty());
    return changes;
  }

  @Test
  void theParseRouteAnswersAsNomadDid() {
    Corpus.forEverySample(sample ->
        TestJobs.differences(
            sample.recorded(), JobReader.parse(sample.source(), TestJobs.inputs(), true)));
  }

  @Test
  void nomadsParseMeansTheSameAsOurs() {
    Corpus.forEverySample(
        sample -> changes(JobReader.read(sample.recorded()), sample.read().job()));
  }

  @Test
  void aParseWithoutDefaultsMeansTheSameToo() {
    Corpus.forEverySample(sample ->
        changes(
            JobReader.read(JobReader.parse(sample.source(), TestJobs.inputs(), false)),
            sample.read().job()));
  }

  @Test
  void aJobSurvivesNomadsJson() {
    Corpus.forEverySample(sample -> {
      Job job = sample.read().job();
      return changes(job, JobReader.read(JobJson.toNomad(job).toString()));
    });
  }

  @Test
  void aJobSurvivesBeingRenderedAsHcl() {
    Corpus.forEverySample(sample -> {
      Job job = sample.read().job();
      return changes(job, JobReader.read(JobHcl.render(job)));
    });
  }

  @Test
  void aStoredJobComesBackExactly() {
    Corpus.forEverySample(sample -> {
      Job job = sample.read().job();
      return JobFormat.read(JobFormat.write(job)).equals(job) ? List.of() : List.of("differs");
    });
  }

  /** The files that are invalid, each with part of an error. */
  public static Map<String, String> faults() {
    return TestJobs.resource("corpus-faults.txt")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.split(" ", 2))
        .collect(Collectors.toMap(line -> line[0], line -> line[1]));
  }

  @Test
  void validationAgreesWithNomads() {
    Map<String, String> faults = faults();

    Corpus.forEverySample(sample -> {
      List<String> errors =
          JobValidator.validate(sample.read()).errors().stream().map(Diagnostic::detail).toList();
      String fault = faults.get(sample.toString());
      if (fault == null) {
        return errors;
      }
      return errors.stream().anyMatch(error -> error.contains(fault))
          ? List.of()
          : List.of("expected " + fault + " in " + errors);
    });
  }
}

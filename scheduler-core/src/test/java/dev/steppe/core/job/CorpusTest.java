package dev.steppe.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.core.hcl.source.Diagnostic;
import dev.steppe.core.hcl.source.DiagnosticsException;
import dev.steppe.core.job.diff.JobDiff;
import dev.steppe.core.job.diff.Meaning;
import dev.steppe.core.job.read.JobReader;
import dev.steppe.core.job.read.StoredJob;
import dev.steppe.core.job.render.JobHcl;
import dev.steppe.core.job.render.JobJson;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class CorpusTest {

  /** Its checks have no type. It parses, as in Nomad, but no job can be made of it. */
  private static final String UNREADABLE = "hashicorp-nomad/jobspec-tg-service-check-expose";

  private static void forEveryJob(Function<Corpus.Sample, List<?>> faults) {
    forEverySample(sample -> {
      if (!sample.toString().equals(UNREADABLE)) {
        return faults.apply(sample);
      }
      assertThatThrownBy(() -> faults.apply(sample)).hasMessageContaining("type must be one of");
      return List.of();
    });
  }

  /** Runs a check on every file, and reports what it says of all of them at once. */
  private static void forEverySample(Function<Corpus.Sample, List<?>> faults) {
    List<Corpus.Sample> samples = Corpus.samples();
    var found = new ArrayList<String>();
    for (Corpus.Sample sample : samples) {
      try {
        faults.apply(sample).forEach(fault -> found.add("\n" + sample + " " + fault));
      } catch (DiagnosticsException e) {
        found.add("\n" + sample + " " + e.diagnostics().stream().map(Diagnostic::message).toList());
      }
    }
    assertThat(samples).hasSize(200);
    assertThat(found).isEmpty();
  }

  private static List<Change> changes(Job a, Job b) {
    List<Change> changes = JobDiff.between(a, b).changes();
    assertThat(Meaning.digest(a).equals(Meaning.digest(b))).isEqualTo(changes.isEmpty());
    return changes;
  }

  @Test
  void theParseRouteAnswersAsNomadDid() {
    forEverySample(sample ->
        TestJobs.differences(
            sample.recorded(), JobReader.parse(sample.source(), TestJobs.inputs(), true)));
  }

  @Test
  void nomadsParseMeansTheSameAsOurs() {
    forEveryJob(sample -> changes(JobReader.read(sample.recorded()), sample.read().job()));
  }

  @Test
  void aParseWithoutDefaultsMeansTheSameToo() {
    forEveryJob(sample ->
        changes(
            JobReader.read(JobReader.parse(sample.source(), TestJobs.inputs(), false)),
            sample.read().job()));
  }

  @Test
  void aJobSurvivesNomadsJson() {
    forEveryJob(sample -> {
      Job job = sample.read().job();
      return changes(job, JobReader.read(JobJson.toNomad(job).toString()));
    });
  }

  @Test
  void aJobSurvivesBeingRenderedAsHcl() {
    forEveryJob(sample -> {
      Job job = sample.read().job();
      return changes(job, JobReader.read(JobHcl.render(job)));
    });
  }

  @Test
  void aStoredJobComesBackExactly() {
    forEveryJob(sample -> {
      Job job = sample.read().job();
      return StoredJob.read(StoredJob.write(job)).equals(job) ? List.of() : List.of("differs");
    });
  }
}

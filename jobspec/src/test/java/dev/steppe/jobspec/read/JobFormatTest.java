package dev.steppe.jobspec.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TestJobs;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The fixture is a job that format 1 wrote, with every block in it. It must never be edited. */
class JobFormatTest {
  private final String fixture = TestJobs.resource("stored-format-1.json");

  @Test
  void everyValueOfFormatOneIsStillReadAndWritten() {
    JsonNode rewritten = JobFormat.toJson(JobFormat.read(fixture));

    assertThat(TestJobs.leaves(rewritten))
        .containsAllEntriesOf(TestJobs.leaves(JsonMapper.shared().readTree(fixture)));
  }

  @Test
  void anUpgradeDoesNotChangeWhatAStoredJobMeans() {
    assertThat(JobEquivalence.digest(JobFormat.read(fixture)))
        .isEqualTo("ceeefe669af22c054fea15b0191471282d4373729e67bb006f2f2d4778c3e459");
  }

  @Test
  void aZeroThatIsNotTheDefaultIsKept() {
    Job job =
        TestJobs.job(
            "group", "count = 0; update { max_parallel = 0 }; reschedule { unlimited = false }");

    assertThat(JobFormat.read(JobFormat.write(job))).isEqualTo(job);
  }

  @Test
  void whatANewerReleaseWroteIsRefusedRatherThanHalfRead() {
    assertThatThrownBy(() -> JobFormat.read("{\"format\": 2, \"job\": {}}"))
        .hasMessageContaining("format 1 only");
    assertThatThrownBy(() -> JobFormat.read("{\"format\": 1, \"job\": {\"novelty\": true}}"))
        .hasMessageContaining("novelty");
  }

  @Test
  void aMapperWithTheModuleCarriesAJobInsideAnotherRecord() {
    record Envelope(int version, Job job) {}
    JsonMapper mapper = JsonMapper.builder().addModule(new JobModule()).build();
    var sent =
        new Envelope(
            3,
            TestJobs.job(
                "group", "scaling {; max = 3; policy { target = 0.1234567890123456789012 };}"));

    assertThat(mapper.readValue(mapper.writeValueAsString(sent), Envelope.class)).isEqualTo(sent);
  }
}

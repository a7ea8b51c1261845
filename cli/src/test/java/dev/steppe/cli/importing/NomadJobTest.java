package dev.steppe.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.validate.Admission;
import dev.steppe.wire.job.Submission;
import dev.steppe.wire.json.WireJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JSON is what Nomad 1.11.3 stored for the file, with identities set up for Consul and Vault.
 */
class NomadJobTest {
  private static final Path FILES = Path.of("src/test/resources/importing");

  private final String file = Files.readString(FILES.resolve("added.nomad.hcl"));
  private final ObjectNode stored =
      (ObjectNode) WireJson.client().readTree(Files.readString(FILES.resolve("added.json")));

  NomadJobTest() throws IOException {}

  @Test
  void withoutASourceAllThatNomadAddedIsTakenOut() {
    NomadJob job = NomadJob.of(List.of(stored), null);

    assertThat(job.differences(JobReader.read(file))).isEmpty();
    assertThat(Admission.check(job.job()).errors()).isEmpty();
    assertThat(job.notes()).anyMatch(note -> note.contains("not with an identity"));
  }

  @Test
  void theSourceTellsWhatNomadDropped() {
    String text = "variable \"p\" {}\n" + file.replace("vault {}", "vault { policies = [var.p] }");

    NomadJob job = NomadJob.of(List.of(stored), new Submission(text, "hcl2", Map.of("p", "a"), ""));

    assertThat(job.differences(JobReader.read(text.replace("var.p", "\"a\"").substring(16))))
        .isEmpty();
    assertThat(NomadJob.of(List.of(stored), null).differences(job.job())).hasSize(1);
  }

  @Test
  void whatRunsWinsOverItsSource() {
    ((ObjectNode) stored.at("/TaskGroups/0")).put("Count", 7);

    NomadJob job = NomadJob.of(List.of(stored), new Submission(file, "hcl2", null, null));

    assertThat(job.job().groups().getFirst().count()).isEqualTo(7);
    assertThat(job.notes()).anyMatch(note -> note.contains("group[\"app\"].count"));
  }

  @Test
  void aCopyOfAnEarlierVersionIsOutdatedAndAnEditedOneDiffers() {
    Job copied = JobReader.read(file);
    Job edited = JobReader.read(file.replace("web:1", "web:mine"));
    NomadJob job = NomadJob.of(List.of(stored.deepCopy().put("Priority", 70), stored), null);

    assertThat(NomadJobs.standing(job, new JobCopy(copied, true, 1, job.source())))
        .isEqualTo(ImportItem.State.OUTDATED);
    assertThat(NomadJobs.standing(job, new JobCopy(edited, true, 1, job.source())))
        .isEqualTo(ImportItem.State.DIFFERS);
  }
}

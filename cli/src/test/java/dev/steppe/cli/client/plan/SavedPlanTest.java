package dev.steppe.cli.client.plan;

import static org.assertj.core.api.Assertions.*;

import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.wire.job.RegisterRequest;
import org.junit.jupiter.api.Test;

class SavedPlanTest {

  @Test
  void aPlanOfFormatOneStillOpens() {
    RegisterRequest request =
        SavedPlan.read(InputFiles.text("src/test/resources/plans/format-1.plan"));

    Job job = JobReader.read(request.job().json());
    assertThat(job.id()).isEqualTo("hello");
    assertThat(JobEquivalence.same(job, JobReader.read(request.submission().source()))).isTrue();
    assertThat(request.planDigest()).isNotBlank();
  }

  @Test
  void aPlanFromALaterReleaseAsksForAnUpgrade() {
    assertThatThrownBy(() -> SavedPlan.read(new Source("next.plan", "{\"SteppePlanFormat\": 999}")))
        .hasMessageContaining("Upgrade steppe");
  }
}

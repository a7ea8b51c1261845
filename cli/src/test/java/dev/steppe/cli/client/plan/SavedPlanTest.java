package dev.steppe.cli.client.plan;

import static org.assertj.core.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.hcl.source.Source;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.wire.job.RegisterRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class SavedPlanTest {

  @Test
  void aPlanOfFormatOneStillOpens() {
    RegisterRequest request =
        SavedPlan.read(InputFiles.text("src/test/resources/plans/format-1.plan"))
            .plans()
            .getFirst()
            .request();

    Job job = JobReader.read(request.job().json());
    assertThat(job.id()).isEqualTo("hello");
    assertThat(JobEquivalence.same(job, JobReader.read(request.submission().source()))).isTrue();
    assertThat(request.planDigest()).isNotBlank();
  }

  @Test
  void aPlanOfFormatTwoStillOpensWithItsForecast() {
    SavedPlan.Batch saved =
        SavedPlan.read(InputFiles.text("src/test/resources/plans/format-2.plan"));

    assertThat(saved.several()).isTrue();
    assertThat(JobReader.read(saved.plans().getFirst().job().json()).id()).isEqualTo("hello");
    assertThat(new FolderReport(saved.plans(), List.of()).reports(false).toString())
        .contains("jobs/hello.nomad.hcl", "create hello.app[0]");
  }

  @Test
  void aPlanWithoutItsForecastIsShownAsItsMaskedJob() {
    String text =
        InputFiles.text("src/test/resources/plans/format-1.plan")
            .text()
            .replaceFirst("\"Env\" : (null|\\{[^}]*})", "\"Env\" : {\"DB_PASSWORD\": \"hunter2\"}");

    PlanReport shown =
        FolderReport.of(SavedPlan.read(new Source("old.plan", text)).plans().getFirst(), false);

    assertThat(shown.toString()).contains("\"hello\"", "DB_PASSWORD").doesNotContain("hunter2");
  }

  @Test
  void aPlanFromALaterReleaseAsksForAnUpgrade() {
    assertThatThrownBy(() -> SavedPlan.read(new Source("next.plan", "{\"SteppePlanFormat\": 999}")))
        .hasMessageContaining("Upgrade steppe");
  }
}

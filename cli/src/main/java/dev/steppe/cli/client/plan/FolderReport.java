package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Span;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.json.Wire;
import dev.steppe.wire.plan.PlanResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The plans of several jobs put into words, and the files that could not be planned. */
record FolderReport(List<SavedPlan> plans, List<JobFolder.Unreadable> errors) {

  /** A saved plan without its request, and so without secrets. */
  @Wire
  record PlannedJob(
      String namespace,
      String jobId,
      @Nullable String file,
      @Nullable PlanResponse plan,
      @Nullable Map<String, PlacementMetrics> crowdedOut) {}

  @Wire
  record PlannedJobs(List<PlannedJob> jobs, List<JobFolder.Unreadable> errors) {}

  /** A line about a job, which says where the job is. */
  static PlanReport.Line line(Span text, String namespace, @Nullable String file) {
    return new PlanReport.Line(
        0,
        text,
        Span.quiet((file == null || file.isEmpty() ? "" : file + ", ") + "namespace " + namespace));
  }

  int exitCode() {
    return errors.isEmpty() ? plans.stream().mapToInt(FolderReport::exitCode).max().orElse(0) : 255;
  }

  private static int exitCode(SavedPlan job) {
    return job.isCrowdedOut()
        ? 2
        : job.plan() == null ? 1 : PlanReport.exitCode(job.plan().verdict());
  }

  PlannedJobs json() {
    return new PlannedJobs(
        plans.stream()
            .map(job ->
                new PlannedJob(job.namespace(), job.id(), job.file(), job.plan(), job.crowdedOut()))
            .toList(),
        errors);
  }

  /** A summary, and then each job of which there is something to say. */
  List<PlanReport> reports(boolean verbose) {
    boolean oneNamespace = plans.stream().map(SavedPlan::namespace).distinct().count() == 1;
    List<PlanReport.Line> lines = new ArrayList<>();
    List<PlanReport> reports = new ArrayList<>();
    for (SavedPlan job : plans) {
      PlanReport report = of(job, verbose);
      Span headline = report.headline();
      lines.add(line(headline, job.namespace(), job.file()));
      if (!report.sections().isEmpty()) {
        String where = oneNamespace ? "" : " It is in namespace %s.".formatted(job.namespace());
        reports.add(
            new PlanReport(new Span(headline.style(), headline.text() + where), report.sections()));
      }
    }
    reports.addFirst(
        new PlanReport(
            headline(), List.of(JobFolder.section(errors), new PlanReport.Section("Jobs", lines))));
    return reports;
  }

  private Span headline() {
    String text =
        "%s: %d to change, %d unchanged%s%s."
            .formatted(
                Phrases.count(plans.size(), "job"),
                count(1),
                count(0),
                count(2) == 0 ? "" : ", %d that would not roll out completely".formatted(count(2)),
                errors.isEmpty()
                    ? ""
                    : ". %s could not be planned".formatted(Phrases.count(errors.size(), "file")));
    return exitCode() > 1 ? Span.bad(text) : Span.heading(text);
  }

  private long count(int exitCode) {
    return plans.stream().filter(job -> exitCode(job) == exitCode).count();
  }

  static PlanReport of(SavedPlan job, boolean verbose) {
    if (job.plan() == null) {
      JsonNode masked = JobJson.toNomad(SecretMasking.mask(JobReader.read(job.job().json())));
      return new PlanReport(
          Span.heading("Job \"%s\" was saved without its forecast.".formatted(job.id())),
          List.of(
              new PlanReport.Section(
                  "Job", masked.toPrettyString().lines().map(PlanReport.Line::of).toList())));
    }
    PlanReport alone = PlanReport.of(job.id(), job.plan(), verbose);
    if (!job.isCrowdedOut()) {
      return alone;
    }
    var together =
        new PlanReport.Section(
            "No room after the jobs before it",
            PlanReport.shortfalls(Map.of(), job.crowdedOut(), verbose));
    return new PlanReport(
        Span.bad("Job \"%s\" fits alone, but not after the jobs before it.".formatted(job.id())),
        Stream.concat(Stream.of(together), alone.sections().stream()).toList());
  }
}

package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.jobfile.SubmitFlags;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ApiException;
import dev.steppe.client.ClientException;
import dev.steppe.client.Response;
import dev.steppe.wire.plan.PlanResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe job plan}. */
@Command(name = "plan", description = "Show what running job files would do, wave by wave.")
public final class PlanCommand extends PlanningCommand {
  @Parameters(arity = "1..*", paramLabel = "PATH", description = JobFolder.PATHS)
  List<String> paths = new ArrayList<>();

  @Mixin JobFileFlags jobFile = new JobFileFlags();
  @Mixin SubmitFlags submit = new SubmitFlags();

  @Option(
      names = "-out",
      paramLabel = "PLAN",
      description = "Save the plan, for `steppe job apply PLAN`. The file holds the job's secrets.")
  @Nullable Path out;

  @Option(
      names = "-diff",
      fallbackValue = "true",
      description = "List the changes. Turn it off with -diff=false.")
  boolean diff = true;

  @Override
  protected int run() {
    boolean text = format.chosen().equals("text");
    return JobFolder.isOneFile(paths) ? planOne(text) : planSeveral(text);
  }

  private int planOne(boolean text) {
    requireNotOut(paths.getFirst());
    LocalJob job = jobFile.read(paths.getFirst()).placedBy(api);
    job.check();
    Response<PlanResponse> answer = plan(job);
    PlanResponse plan = answer.value();
    if (out != null) {
      saved(job, plan).write(out);
    }
    format.print(screen, shown(PlanReport.of(job.id(), plan, screen.verbose())), answer);
    if (text) {
      printMore(plan);
    }
    return PlanReport.exitCode(plan.verdict());
  }

  private int planSeveral(boolean text) {
    if (submit.checksIndex()) {
      throw new ClientException("-check-index is for one job file.");
    }
    JobFolder folder = JobFolder.read(paths, jobFile, api).requireJobs(paths);
    List<JobFolder.Unreadable> errors = new ArrayList<>(folder.errors());
    List<SavedPlan> alone = new ArrayList<>();
    for (LocalJob job : folder.jobs()) {
      requireNotOut(job.source().name());
      try {
        alone.add(saved(job, plan(job).value()));
      } catch (ApiException e) {
        if (e.isTransient()) {
          throw e;
        }
        errors.add(new JobFolder.Unreadable(job.source().name(), String.valueOf(e.getMessage())));
      }
    }
    var all = new FolderReport(JointRoom.check(api, alone), errors);
    if (out != null && errors.isEmpty()) {
      SavedPlan.writeAll(out, all.plans());
    }
    format.print(
        screen,
        all.reports(screen.verbose()).stream().map(this::shown).toList(),
        folder.namespaces(api),
        all.json());
    if (out != null && !errors.isEmpty()) {
      screen.note("Nothing was saved, as not every file could be planned.");
    } else if (out != null && text) {
      printSaved(out);
    }
    return all.exitCode();
  }

  private Response<PlanResponse> plan(LocalJob job) {
    return api.in(job.namespace())
        .jobs()
        .plan(job.id(), SavedPlan.planOf(submit.register(job, null)));
  }

  private SavedPlan saved(LocalJob job, PlanResponse plan) {
    return new SavedPlan(
        submit.register(job, plan.planDigest()),
        job.source().name(),
        screen.cluster(),
        plan,
        Map.of());
  }

  private PlanReport shown(PlanReport whole) {
    return diff ? whole : whole.without("Changes");
  }

  private void requireNotOut(String file) {
    if (out != null
        && out.toAbsolutePath().normalize().equals(Path.of(file).toAbsolutePath().normalize())) {
      throw new ClientException(
          "-out names the job file itself. Save the plan under another name.");
    }
  }

  private void printSaved(Path file) {
    screen.line();
    screen.line(
        "Saved. To do exactly this, or nothing: ",
        screen.command("", "job apply", file.toString()));
  }

  private void printMore(PlanResponse plan) {
    if (diff && screen.verbose() && plan.diff() != null && !plan.diff().type().equals("None")) {
      screen.heading("Whole diff");
      DiffText.print(screen, plan.diff());
    }
    if (out != null) {
      printSaved(out);
    } else if (PlanReport.exitCode(plan.verdict()) != 0) {
      screen.line();
      screen.line(
          Span.quiet(
              "Job modify index: %d. To apply exactly what you reviewed, plan with -out FILE."
                  .formatted(plan.jobModifyIndex())));
    }
  }
}

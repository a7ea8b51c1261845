package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.jobfile.SubmitFlags;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ClientException;
import dev.steppe.client.Response;
import dev.steppe.wire.plan.PlanResponse;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe job plan}. */
@Command(name = "plan", description = "Show what running a job file would do, wave by wave.")
public final class PlanCommand extends PlanningCommand {
  @Parameters(paramLabel = "FILE", description = "A job in HCL or JSON, or - for standard input.")
  String file = "";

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
    if (out != null
        && out.toAbsolutePath().normalize().equals(Path.of(file).toAbsolutePath().normalize())) {
      throw new ClientException(
          "-out names the job file itself. Save the plan under another name.");
    }
    LocalJob job = jobFile.read(file).placedBy(api);
    job.check();
    Response<PlanResponse> answer = api.in(job.namespace()).jobs().plan(job.id(), submit.plan(job));
    PlanResponse plan = answer.value();
    if (out != null) {
      SavedPlan.write(out, submit.register(job, plan.planDigest()));
    }
    PlanReport whole = PlanReport.of(job.id(), plan, screen.verbose());
    PlanReport report = diff ? whole : whole.without("Changes");
    format.print(screen, report, answer);
    if (text) {
      printMore(plan);
    }
    return PlanReport.exitCode(plan.verdict());
  }

  private void printMore(PlanResponse plan) {
    if (diff && screen.verbose() && plan.diff() != null && !plan.diff().type().equals("None")) {
      screen.heading("Whole diff");
      DiffText.print(screen, plan.diff());
    }
    if (out != null) {
      screen.line();
      screen.line(
          "Saved. To do exactly this, or nothing: ",
          screen.command("", "job apply", out.toString()));
    } else if (PlanReport.exitCode(plan.verdict()) != 0) {
      screen.line();
      screen.line(
          Span.quiet(
              "Job modify index: %d. To apply exactly what you reviewed, plan with -out FILE."
                  .formatted(plan.jobModifyIndex())));
    }
  }
}

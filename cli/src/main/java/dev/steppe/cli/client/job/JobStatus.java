package dev.steppe.cli.client.job;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.ProblemText;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.cli.client.rollout.DeploymentText;
import dev.steppe.cli.client.rollout.EvalCommand;
import dev.steppe.cli.client.rollout.PlacementFailureText;
import dev.steppe.client.JobHeader;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.job.JobSummaryView;
import dev.steppe.wire.job.TurnsView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "List jobs, or show one with its deployment and allocations.")
final class JobStatus extends ReadCommand {
  @Parameters(arity = "0..1", paramLabel = "JOB", description = "Its ID, or the start of it.")
  @Nullable String prefix;

  @Option(names = "-short", description = "Show only the job itself.")
  boolean brief;

  @Option(names = "-evals", description = "Also list its evaluations.")
  boolean evals;

  @Override
  protected int run() {
    warnOfTrouble();
    if (prefix == null) {
      return show(
          api.jobs().list(), all -> list(all, "No jobs. Run one with `steppe job run FILE`."));
    }
    String id = PrefixLookup.job(api, prefix);
    return show(
        api.jobs().info(id),
        document -> {
          JobHeader job = JobHeader.of(document);
          JobSummaryView summary = api.jobs().summary(id).get();
          details(job, summary);
          if (brief) {
            return;
          }
          api.cluster()
              .problemsOf(id)
              .find()
              .filter(found -> !found.problems().isEmpty())
              .ifPresent(found -> {
                screen.heading("Problems");
                new ProblemText(screen).print(found);
              });
          if (job.launchesChildren()) {
            screen.heading("Launched Jobs");
            list(api.jobs().list().startingWith(id + "/").get(), "None yet.");
          } else {
            work(id, summary);
          }
        });
  }

  private void list(List<JobStub> jobs, String ifEmpty) {
    Table.of(jobs)
        .column("ID", JobStub::id)
        .column("Namespace", JobStub::namespace)
        .column("Type", job -> job.type() + kind(job))
        .column("Priority", JobStub::priority)
        .column("Status", job -> status(job.status(), job.stop(), job.jobSummary()))
        .column("Submit Date", job -> Phrases.time(job.submitTime()))
        .print(screen, ifEmpty);
  }

  private void details(JobHeader job, JobSummaryView summary) {
    new KeyValues()
        .add("ID", job.id())
        .add("Name", job.name())
        .add("Version", job.version())
        .add("Submit Date", Phrases.time(job.submitTime()))
        .add("Type", job.type())
        .add("Priority", job.priority())
        .add("Datacenters", String.join(",", job.datacenters()))
        .add("Namespace", job.namespace())
        .add("Node Pool", Objects.toString(job.nodePool(), ""))
        .add("Status", status(job.status(), job.stop(), summary))
        .add("Schedule", job.periodic() == null ? "" : job.periodic().describe())
        .add("Next Launch", summary.nextLaunch() == null ? "" : Phrases.time(summary.nextLaunch()))
        .print(screen);
  }

  private void work(String id, JobSummaryView summary) {
    screen.heading("Summary");
    Table.of(summary.summary().entrySet())
        .column("Task Group", Map.Entry::getKey)
        .column("Queued", group -> group.getValue().queued())
        .column("Starting", group -> group.getValue().starting())
        .column("Running", group -> group.getValue().running())
        .column("Failed", group -> group.getValue().failed())
        .column("Complete", group -> group.getValue().complete())
        .column("Lost", group -> group.getValue().lost())
        .column("Unknown", group -> group.getValue().unknown())
        .print(screen);
    List<EvaluationView> evaluations = api.jobs().evaluations(id).get();
    evaluations.stream()
        .filter(evaluation -> evaluation.status().equals("blocked"))
        .findFirst()
        .ifPresent(blocked -> {
          screen.heading("Placement Failure");
          PlacementFailureText.print(screen, blocked);
        });
    turns(api.jobs().turns(id).find().orElse(null));
    if (evals) {
      screen.heading("Evaluations");
      EvalCommand.list(screen, evaluations);
    }
    api.jobs()
        .latestDeployment(id)
        .find()
        .ifPresent(deployment -> {
          screen.heading("Latest Deployment");
          DeploymentText.detail(screen, deployment);
        });
    screen.heading("Allocations");
    AllocationTable.print(screen, api.jobs().allocations(id).get());
  }

  private void turns(@Nullable TurnsView turns) {
    if (turns != null && !(turns.waiting().isEmpty() && turns.underWay().isEmpty())) {
      screen.heading("Turns");
      for (TurnsView.TurnView turn : turns.underWay()) {
        String line =
            "%s (%s) %s since its turn: %s."
                .formatted(
                    screen.id(turn.allocId()),
                    turn.name(),
                    turn.unhealthy() ? "is unhealthy" : "has yet to prove healthy",
                    turn.reason().description());
        screen.line(turn.unhealthy() ? Span.bad(line) : line);
      }
      turns
          .waiting()
          .forEach(wait ->
              screen.line(wait.stalled() ? Span.notable(wait.description()) : wait.description()));
    }
  }

  private static String kind(JobStub job) {
    if (job.periodic()) {
      return "/periodic";
    }
    return job.parameterizedJob() && job.parentId().isEmpty() ? "/parameterized" : "";
  }

  private static Span status(String status, boolean stopped, JobSummaryView summary) {
    if (!summary.result().isEmpty()) {
      return new Span(
          Span.status(summary.result()).style(), "%s (%s)".formatted(status, summary.result()));
    }
    return stopped ? Span.of(status + " (stopped)") : Span.status(status);
  }
}

package dev.steppe.cli.client.job;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.cli.client.rollout.DeploymentText;
import dev.steppe.cli.client.rollout.EvalCommand;
import dev.steppe.cli.client.rollout.Shortage;
import dev.steppe.client.JobHeader;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.job.JobStub;
import java.util.List;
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
  protected int run(SteppeClient api, Screen screen) {
    if (prefix == null) {
      return show(
          screen,
          api.jobs().list(),
          all -> list(screen, all, "No jobs. Run one with `steppe job run FILE`."));
    }
    String id = PrefixLookup.job(api, prefix);
    return show(
        screen,
        api.jobs().info(id),
        document -> {
          JobHeader job = JobHeader.of(document);
          facts(screen, job);
          if (brief) {
            return;
          }
          if (job.launchesChildren()) {
            screen.heading("Launched Jobs");
            list(screen, api.jobs().list().startingWith(id + "/").get(), "None yet.");
          } else {
            work(api, screen, id);
          }
        });
  }

  private static void list(Screen screen, List<JobStub> jobs, String ifEmpty) {
    Table table = Table.of("ID", "Namespace", "Type", "Priority", "Status", "Submit Date");
    for (JobStub job : jobs) {
      String kind =
          job.periodic()
              ? "/periodic"
              : job.parameterizedJob() && job.parentId().isEmpty() ? "/parameterized" : "";
      table.row(
          job.id(),
          job.namespace(),
          job.type() + kind,
          job.priority(),
          status(job.status(), job.stop()),
          Phrases.time(job.submitTime()));
    }
    table.print(screen, ifEmpty);
  }

  private static void facts(Screen screen, JobHeader job) {
    Table.facts()
        .fact("ID", job.id())
        .fact("Name", job.name())
        .fact("Version", job.version())
        .fact("Submit Date", Phrases.time(job.submitTime()))
        .fact("Type", job.type())
        .fact("Priority", job.priority())
        .fact("Datacenters", String.join(",", job.datacenters()))
        .fact("Namespace", job.namespace())
        .fact("Node Pool", Objects.toString(job.nodePool(), ""))
        .fact("Status", status(job.status(), job.stop()))
        .print(screen);
  }

  private void work(SteppeClient api, Screen screen, String id) {
    screen.heading("Summary");
    Table summary =
        Table.of(
            "Task Group", "Queued", "Starting", "Running", "Failed", "Complete", "Lost", "Unknown");
    api.jobs()
        .summary(id)
        .get()
        .summary()
        .forEach((name, group) ->
            summary.row(
                name,
                group.queued(),
                group.starting(),
                group.running(),
                group.failed(),
                group.complete(),
                group.lost(),
                group.unknown()));
    summary.print(screen);
    List<EvaluationView> evaluations = api.jobs().evaluations(id).get();
    evaluations.stream()
        .filter(evaluation -> evaluation.status().equals("blocked"))
        .findFirst()
        .ifPresent(blocked -> {
          screen.heading("Placement Failure");
          Shortage.print(screen, blocked);
        });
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

  private static Span status(String status, boolean stopped) {
    return stopped ? Span.of(status + " (stopped)") : Span.status(status);
  }
}

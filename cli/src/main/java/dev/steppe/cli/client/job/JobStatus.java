package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.alloc.AllocationTable;
import dev.steppe.cli.client.api.Api;
import dev.steppe.cli.client.api.ApiPath;
import dev.steppe.cli.client.api.PrefixLookup;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.cli.client.rollout.DeploymentText;
import dev.steppe.cli.client.rollout.EvalCommand;
import dev.steppe.cli.client.rollout.Shortage;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.job.JobSummaryView;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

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
  protected int run(Api api, Screen screen) {
    if (prefix == null) {
      return show(
          api,
          screen,
          ApiPath.of("jobs"),
          JobStub[].class,
          all -> list(screen, List.of(all), "No jobs. Run one with `steppe job run FILE`."));
    }
    String id = PrefixLookup.job(api, prefix);
    return show(
        api,
        screen,
        ApiPath.of("job/{}", id),
        JsonNode.class,
        job -> {
          facts(screen, job);
          if (brief) {
            return;
          }
          if (job.hasNonNull("Periodic")
              || (job.hasNonNull("ParameterizedJob") && !job.path("Dispatched").asBoolean(false))) {
            screen.heading("Launched Jobs");
            list(
                screen,
                api.list(ApiPath.of("jobs").with("prefix", id + "/"), JobStub[].class),
                "None yet.");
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

  private static void facts(Screen screen, JsonNode job) {
    Table.facts()
        .fact("ID", job.path("ID").asString())
        .fact("Name", job.path("Name").asString())
        .fact("Version", job.path("Version").asLong())
        .fact("Submit Date", Phrases.time(job.path("SubmitTime").asLong()))
        .fact("Type", job.path("Type").asString())
        .fact("Priority", job.path("Priority").asInt())
        .fact(
            "Datacenters",
            job.path("Datacenters")
                .valueStream()
                .map(JsonNode::asString)
                .collect(Collectors.joining(",")))
        .fact("Namespace", job.path("Namespace").asString())
        .fact("Node Pool", job.path("NodePool").asString(""))
        .fact("Status", status(job.path("Status").asString(), job.path("Stop").asBoolean(false)))
        .print(screen);
  }

  private void work(Api api, Screen screen, String id) {
    screen.heading("Summary");
    Table summary =
        Table.of(
            "Task Group", "Queued", "Starting", "Running", "Failed", "Complete", "Lost", "Unknown");
    api.get(ApiPath.of("job/{}/summary", id), JobSummaryView.class)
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
    List<EvaluationView> evaluations =
        api.list(ApiPath.of("job/{}/evaluations", id), EvaluationView[].class);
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
    api.find(ApiPath.of("job/{}/deployment", id), DeploymentView.class)
        .ifPresent(deployment -> {
          screen.heading("Latest Deployment");
          DeploymentText.detail(screen, deployment);
        });
    screen.heading("Allocations");
    AllocationTable.print(
        screen, api.list(ApiPath.of("job/{}/allocations", id), AllocationView[].class));
  }

  private static Span status(String status, boolean stopped) {
    return stopped ? Span.of(status + " (stopped)") : Span.status(status);
  }
}

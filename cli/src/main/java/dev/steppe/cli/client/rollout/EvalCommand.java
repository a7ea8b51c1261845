package dev.steppe.cli.client.rollout;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.KeyValues;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.ApiQuery;
import dev.steppe.wire.evaluation.EvaluationView;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe eval}. */
@Command(
    name = "eval",
    description = "See what the scheduler decided.",
    subcommands = {EvalCommand.ListAll.class, EvalCommand.Status.class})
public final class EvalCommand {

  /** Prints evaluations, newest first. */
  public static void list(Screen screen, List<EvaluationView> evaluations) {
    Table.of(evaluations, Comparator.comparingLong(EvaluationView::createIndex).reversed())
        .column("ID", each -> screen.id(each.id()))
        .column("Job ID", EvaluationView::jobId)
        .column("Triggered By", EvaluationView::triggeredBy)
        .column("Status", each -> Span.status(each.status()))
        .column("Placement Failures", each -> each.failedTgAllocs() != null)
        .column("Created", each -> Phrases.ago(each.createTime()))
        .print(screen, "No evaluations.");
  }

  @Command(name = "list", description = "List evaluations.")
  static final class ListAll extends ReadCommand {
    @Option(names = "-job", paramLabel = "JOB", description = "Only those of this job.")
    String job = "";

    @Override
    protected int run() {
      ApiQuery<List<EvaluationView>> evaluations =
          job.isEmpty()
              ? api.evaluations().list()
              : api.jobs().evaluations(PrefixLookup.job(api, job));
      return show(evaluations, all -> list(screen, all));
    }
  }

  @Command(
      name = "status",
      description = "Show an evaluation, and why instances could not be placed.")
  static final class Status extends ReadCommand {
    @Parameters(paramLabel = "EVALUATION", description = "Its ID, or the start of it.")
    String prefix = "";

    @Override
    protected int run() {
      return show(
          api.evaluations().info(PrefixLookup.evaluation(api, prefix).id()),
          evaluation -> {
            new KeyValues()
                .add("ID", screen.id(evaluation.id()))
                .add("Job ID", evaluation.jobId())
                .add("Created", Phrases.time(evaluation.createTime()))
                .add("Triggered By", evaluation.triggeredBy())
                .add("Status", Span.status(evaluation.status()))
                .add("Priority", evaluation.priority())
                .add("Deployment", screen.id(evaluation.deploymentId()))
                .add("Blocked Eval", screen.id(evaluation.blockedEval()))
                .print(screen);
            screen.heading("Allocations");
            AllocationTable.print(screen, api.evaluations().allocations(evaluation.id()).get());
            PlacementFailureText.print(screen, evaluation);
          });
    }
  }
}

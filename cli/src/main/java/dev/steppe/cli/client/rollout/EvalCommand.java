package dev.steppe.cli.client.rollout;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.cli.client.output.Table;
import dev.steppe.client.Query;
import dev.steppe.client.SteppeClient;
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
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {EvalCommand.ListAll.class, EvalCommand.Status.class})
public final class EvalCommand {

  /** Prints evaluations, newest first. */
  public static void list(Screen screen, List<EvaluationView> evaluations) {
    Table table =
        Table.of("ID", "Job ID", "Triggered By", "Status", "Placement Failures", "Created");
    evaluations.stream()
        .sorted(Comparator.comparingLong(EvaluationView::createIndex).reversed())
        .forEach(each ->
            table.row(
                screen.id(each.id()),
                each.jobId(),
                each.triggeredBy(),
                Span.status(each.status()),
                each.failedTgAllocs() != null,
                Phrases.ago(each.createTime())));
    table.print(screen, "No evaluations.");
  }

  @Command(name = "list", description = "List evaluations.")
  static final class ListAll extends ReadCommand {
    @Option(names = "-job", paramLabel = "JOB", description = "Only those of this job.")
    String job = "";

    @Override
    protected int run(SteppeClient api, Screen screen) {
      Query<List<EvaluationView>> evaluations =
          job.isEmpty()
              ? api.evaluations().list()
              : api.jobs().evaluations(PrefixLookup.job(api, job));
      return show(screen, evaluations, all -> list(screen, all));
    }
  }

  @Command(
      name = "status",
      description = "Show an evaluation, and why instances could not be placed.")
  static final class Status extends ReadCommand {
    @Parameters(paramLabel = "EVALUATION", description = "Its ID, or the start of it.")
    String prefix = "";

    @Override
    protected int run(SteppeClient api, Screen screen) {
      return show(
          screen,
          api.evaluations().info(PrefixLookup.evaluation(api, prefix).id()),
          evaluation -> {
            Table.facts()
                .fact("ID", screen.id(evaluation.id()))
                .fact("Job ID", evaluation.jobId())
                .fact("Created", Phrases.time(evaluation.createTime()))
                .fact("Triggered By", evaluation.triggeredBy())
                .fact("Status", Span.status(evaluation.status()))
                .fact("Priority", evaluation.priority())
                .fact("Deployment", screen.id(evaluation.deploymentId()))
                .fact("Blocked Eval", screen.id(evaluation.blockedEval()))
                .print(screen);
            screen.heading("Allocations");
            AllocationTable.print(screen, api.evaluations().allocations(evaluation.id()).get());
            Shortage.print(screen, evaluation);
          });
    }
  }
}

package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.output.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code steppe job show}. */
@Command(
    name = "show",
    description = "Print a saved plan, without its secrets. This needs no server.")
public final class ShowCommand extends ClientCommand {

  @Parameters(arity = "1..*", paramLabel = "PLAN", description = SavedPlan.PATHS)
  List<String> paths = new ArrayList<>();

  @Mixin PlanFormat format = new PlanFormat();

  @Override
  protected int run() {
    SavedPlan.Batch saved = SavedPlan.readAll(paths);
    List<SavedPlan> plans = saved.plans();
    String cluster =
        plans.stream()
            .map(plan -> Objects.requireNonNullElse(plan.cluster(), "unknown"))
            .distinct()
            .collect(Collectors.joining(", "));
    var all = new FolderReport(plans, List.of());
    List<PlanReport> reports =
        saved.several()
            ? all.reports(screen.verbose())
            : List.of(FolderReport.of(plans.getFirst(), screen.verbose()));
    format.print(screen, cluster, reports, plans.stream().map(SavedPlan::namespace), all.json());
    if (format.chosen().equals("text")) {
      screen.line();
      screen.line(
          Span.quiet(
              "Cluster %s%s."
                  .formatted(
                      cluster,
                      saved.several() ? "" : ", namespace " + plans.getFirst().namespace())));
    }
    return 0;
  }
}

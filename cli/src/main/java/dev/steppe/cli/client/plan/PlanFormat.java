package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ClientException;
import dev.steppe.client.JobHeader;
import dev.steppe.client.Response;
import dev.steppe.wire.node.DrainRequest;
import dev.steppe.wire.plan.MaintenancePlan;
import dev.steppe.wire.plan.PlanResponse;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a plan is printed. */
public final class PlanFormat {
  @Option(
      names = "-format",
      paramLabel = "FORMAT",
      description = "text (the default), markdown or json.")
  String format = "text";

  @Option(names = "-json", description = "The same as -format json.")
  boolean json;

  /** Call it first, so that a wrong name costs no plan. */
  public String chosen() {
    if (!Set.of("text", "markdown", "json").contains(format)) {
      throw new ClientException(
          "Unknown format \"%s\". Use text, markdown or json.".formatted(format));
    }
    return json ? "json" : format;
  }

  /** Prints an operation's plan, and gives its exit code. */
  public int print(Screen screen, String job, Response<PlanResponse> answer) {
    print(screen, PlanReport.of(job, answer.value(), screen.verbose()), answer);
    return PlanReport.exitCode(answer.value().verdict());
  }

  /** A purge is a change even if the job has stopped already. */
  public int printStop(Screen screen, String job, boolean purge, Response<PlanResponse> answer) {
    if (!purge) {
      return print(screen, job, answer);
    }
    Span headline = Span.bad("Job \"%s\" will be purged, with its history.".formatted(job));
    print(
        screen,
        new PlanReport(headline, PlanReport.of(job, answer.value(), screen.verbose()).sections()),
        answer);
    return 1;
  }

  /** {@code subject} starts the headline, as in "Draining n1". */
  public int printMaintenance(
      Screen screen,
      String subject,
      DrainRequest.@Nullable DrainSpec drain,
      Response<MaintenancePlan> answer) {
    long deadline = drain == null ? 0 : drain.deadline();
    print(
        screen,
        List.of(MaintenanceReport.of(subject, answer.value(), deadline, screen.verbose())),
        answer.value().jobs().stream().map(MaintenancePlan.JobEffectView::namespace),
        answer.json());
    return PlanReport.exitCode(answer.value().verdict());
  }

  void print(Screen screen, PlanReport report, Response<PlanResponse> answer) {
    print(
        screen,
        List.of(report),
        Stream.of(JobHeader.of(answer.value().after()).namespace()),
        answer.json());
  }

  void print(Screen screen, List<PlanReport> reports, Stream<String> namespaces, Object asJson) {
    print(screen, screen.cluster(), reports, namespaces, asJson);
  }

  /** Of several reports, the first sums up the others. */
  void print(
      Screen screen,
      String cluster,
      List<PlanReport> reports,
      Stream<String> namespaces,
      Object asJson) {
    switch (chosen()) {
      case "json" -> screen.json(asJson);
      case "markdown" -> screen.document(PlanMarkdown.of(cluster, namespaces, reports));
      default -> {
        // The summary comes last, where a terminal leaves it in view.
        for (PlanReport report : reports.subList(1, reports.size())) {
          report.print(screen);
          screen.line();
        }
        reports.getFirst().print(screen);
      }
    }
  }
}

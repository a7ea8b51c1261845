package dev.steppe.cli.client.output;

import dev.steppe.wire.problem.ProblemList;
import dev.steppe.wire.problem.ProblemView;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Prints problems. Instances that have the same one are named once, unless the screen is verbose.
 */
public record ProblemText(Screen screen) {

  public void print(ProblemList list) {
    print(list.problems());
    if (list.omitted() > 0) {
      screen.line("And %d more.".formatted(list.omitted()));
    }
  }

  /** Each with its cause, the end of its output, and the command that tells more. */
  public void print(List<ProblemView> problems) {
    for (List<ProblemView> alike : grouped(problems)) {
      ProblemView first = alike.getFirst();
      screen.line(title(first), subject(alike));
      printCause(first);
      screen.line(Span.quiet("    Next: " + next(first)));
    }
  }

  public void printCause(ProblemView problem) {
    screen.line("    ", problem.cause());
    problem.output().lines().forEach(line -> screen.line("    ", line));
  }

  /** One line each, for {@link Screen#progress}. */
  public List<List<Object>> brief(List<ProblemView> problems) {
    return grouped(problems).stream()
        .map(alike ->
            List.<Object>of(
                title(alike.getFirst()), subject(alike), ". ", alike.getFirst().cause()))
        .toList();
  }

  private Collection<List<ProblemView>> grouped(List<ProblemView> problems) {
    return problems.stream()
        .collect(
            Collectors.groupingBy(
                each ->
                    List.of(
                        each.kind(),
                        each.namespace(),
                        each.jobId(),
                        each.cause(),
                        screen.verbose() ? each.allocId() : ""),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  private static Span title(ProblemView problem) {
    String title = "  " + problem.title() + ": ";
    return problem.fault() ? Span.bad(title) : Span.notable(title);
  }

  private String subject(List<ProblemView> alike) {
    ProblemView first = alike.getFirst();
    if (first.jobId().isEmpty()) {
      return "node " + screen.id(first.nodeId());
    }
    String what =
        first.allocId().isEmpty()
            ? "job " + first.jobId()
            : "%s (%s)".formatted(first.allocName(), screen.id(first.allocId()));
    return what
        + (alike.size() > 1 ? " and %d more".formatted(alike.size() - 1) : "")
        + (first.namespace().equals("default") ? "" : " in namespace " + first.namespace());
  }

  private String next(ProblemView problem) {
    String namespace = problem.namespace();
    if (problem.kind().equals("promotion")) {
      return screen.command(namespace, "job promote", problem.jobId());
    }
    if (problem.kind().equals("paused")) {
      return screen.command(namespace, "deployment resume", screen.id(problem.deploymentId()));
    }
    if (!problem.allocId().isEmpty()) {
      return screen.command(namespace, "alloc status", screen.id(problem.allocId()));
    }
    return problem.nodeId().isEmpty()
        ? screen.command(namespace, "job status", problem.jobId())
        : screen.command("", "node status", screen.id(problem.nodeId()));
  }
}

package dev.steppe.ui.page;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.core.cluster.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A problem as a row.
 *
 * @param status picks the badge's tone and sign
 * @param output empty unless the viewer may read the task's logs
 * @param more how many other instances have the same one
 */
public record ProblemLine(
    String title, String status, Link subject, String cause, String output, int more) {

  /** One row for all the instances of a job that have the same problem. */
  public static List<ProblemLine> of(List<Problem> problems) {
    return problems.stream()
        .collect(
            Collectors.groupingBy(
                each -> List.of(each.kind(), String.valueOf(each.job()), each.cause()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(alike -> of(alike.getFirst(), alike.size() - 1))
        .toList();
  }

  public static ProblemLine of(Problem problem, int more) {
    String status =
        switch (problem.kind()) {
          case FAILED, CRASH_LOOP, UNHEALTHY, DEPLOYMENT_FAILED, RUN_FAILED -> "failed";
          case CHECK, CONSUL -> "critical";
          case NODE_DOWN, DISK_FULL -> "down";
          case BLOCKED, UNPLACED, LAUNCH_OVERDUE, STALLED, STALE_TEMPLATE -> "pending";
          case PROMOTION -> "promotable";
          case PAUSED -> "paused";
        };
    boolean withOutput =
        problem.job() != null && Caller.current().readsLogsIn(problem.job().namespace());
    return new ProblemLine(
        problem.kind().words(),
        status,
        subject(problem),
        problem.cause(),
        withOutput ? problem.output() : "",
        more);
  }

  private static Link subject(Problem problem) {
    if (problem.job() == null) {
      UUID node = Objects.requireNonNull(problem.node());
      return Links.node(node, Links.shortId(node));
    }
    if (problem.deployment() != null) {
      return new Link(problem.job().id(), Links.deployment(problem.deployment()));
    }
    return problem.instance() == null
        ? Links.job(problem.job())
        : new Link(problem.instance().name(), Links.allocation(problem.instance().id()).href());
  }
}

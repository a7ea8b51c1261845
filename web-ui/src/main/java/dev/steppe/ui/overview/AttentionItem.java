package dev.steppe.ui.overview;

import dev.steppe.core.cluster.Problem;
import dev.steppe.jobspec.text.Plurals;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A problem as a row, which stands for all the instances of a job that have it. {@code status}
 * picks the badge's tone and sign.
 */
record AttentionItem(String title, String status, Link subject, String message) {

  static List<AttentionItem> of(List<Problem> problems) {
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

  private static AttentionItem of(Problem problem, int more) {
    String status =
        switch (problem.kind()) {
          case FAILED, CRASH_LOOP, UNHEALTHY, DEPLOYMENT_FAILED, RUN_FAILED -> "failed";
          case CHECK, CONSUL -> "critical";
          case NODE_DOWN, DISK_FULL -> "down";
          case BLOCKED, UNPLACED, LAUNCH_OVERDUE, STALLED, STALE_TEMPLATE -> "pending";
          case PROMOTION -> "promotable";
          case PAUSED -> "paused";
        };
    return new AttentionItem(
        problem.kind().words(),
        status,
        subject(problem),
        problem.cause()
            + (more == 0
                ? ""
                : " So it is with %s.".formatted(Plurals.count(more, "other instance"))));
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

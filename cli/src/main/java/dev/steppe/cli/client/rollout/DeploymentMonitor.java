package dev.steppe.cli.client.rollout;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ApiException;
import dev.steppe.client.Response;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Shows a deployment's progress until it ends, and why it failed if it does. */
record DeploymentMonitor(SteppeClient api, Screen screen) {
  private static final int BAR_WIDTH = 20;
  private static final int UNHEALTHY_SHOWN = 5;
  private static final int RETRIES = 120;
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
  private static final String NOT_ANSWERING =
      "The server is not answering. Trying again; the rollout does not depend on this command.";

  /** Returns whether it succeeded. A revert is followed too, but does not make it a success. */
  boolean follow(String id) {
    DeploymentView ended = watch(id);
    if (ended.status().equals("successful")) {
      return true;
    }
    if (ended.status().equals("failed")) {
      explain(ended);
      api.jobs()
          .latestDeployment(ended.jobId())
          .find()
          .filter(latest -> ended.revertedJobVersion() != null && !latest.id().equals(id))
          .ifPresentOrElse(
              revert -> watch(revert.id()),
              () ->
                  screen.line(
                      "Version %d is not live. Fix the job and run it, or try again with `steppe job redeploy %s`."
                          .formatted(ended.jobVersion(), ended.jobId())));
    }
    return false;
  }

  private DeploymentView watch(String id) {
    Response<DeploymentView> seen = next(id, 0);
    screen.line("Deployment %s of version %d:".formatted(screen.id(id), seen.value().jobVersion()));
    while (true) {
      DeploymentView deployment = seen.value();
      screen.progress(progress(deployment));
      if (!Set.of("running", "paused").contains(deployment.status())) {
        screen.line(
            "Deployment %s ".formatted(screen.id(id)),
            Span.status(deployment.status()),
            deployment.status().equals("successful") ? "." : ": " + deployment.statusDescription());
        return deployment;
      }
      seen = next(id, seen.index());
    }
  }

  /** A rollout outlives a restart of the server, so watching it does too. */
  private Response<DeploymentView> next(String id, long index) {
    var retries =
        RetryPolicy.builder()
            .handleIf(failure -> failure instanceof ApiException e && e.isTransient())
            .withDelay(RETRY_PAUSE)
            .withMaxRetries(RETRIES)
            .onRetryScheduled(retry -> {
              if (retry.getAttemptCount() == 1) {
                screen.line(Span.notable(NOT_ANSWERING));
              }
            })
            .build();
    return Failsafe.with(retries).get(() -> api.deployments().info(id).await(index));
  }

  private List<List<Object>> progress(DeploymentView deployment) {
    int width = deployment.taskGroups().keySet().stream().mapToInt(String::length).max().orElse(0);
    List<List<Object>> lines = new ArrayList<>();
    for (var group : deployment.taskGroups().entrySet()) {
      String name = group.getKey();
      lines.add(progress(name + " ".repeat(width - name.length()), group.getValue()));
    }
    if (deployment.status().equals("paused")) {
      lines.add(hint("Paused", "deployment resume " + screen.id(deployment.id())));
    } else if (deployment.status().equals("running") && waitsForOperator(deployment)) {
      lines.add(hint("The canaries are healthy", "job promote " + deployment.jobId()));
    }
    return lines;
  }

  private static List<Object> progress(String name, DeploymentView.DeploymentGroup group) {
    int total = Math.max(1, group.desiredTotal());
    int filled = Math.min(BAR_WIDTH, group.healthyAllocs() * BAR_WIDTH / total);
    int unhealthy = group.unhealthyAllocs();
    String canaries =
        group.desiredCanaries() == 0 || group.promoted()
            ? ""
            : ", %d/%d canaries".formatted(group.placedCanaries().size(), group.desiredCanaries());
    return List.of(
        "  " + name + "  ",
        Span.good("█".repeat(filled)),
        Span.quiet("░".repeat(BAR_WIDTH - filled)),
        "  %d/%d healthy, %d placed%s"
            .formatted(group.healthyAllocs(), group.desiredTotal(), group.placedAllocs(), canaries),
        Span.bad(unhealthy == 0 ? "" : ", %d unhealthy".formatted(unhealthy)));
  }

  private static List<Object> hint(String state, String command) {
    return List.of(Span.notable("  %s. Go on with: steppe %s".formatted(state, command)));
  }

  private static boolean waitsForOperator(DeploymentView deployment) {
    List<DeploymentView.DeploymentGroup> waiting =
        deployment.taskGroups().values().stream()
            .filter(group -> group.desiredCanaries() > 0 && !group.promoted())
            .toList();
    return waiting.stream().anyMatch(group -> !group.autoPromote())
        && waiting.stream().allMatch(group -> group.healthyAllocs() >= group.desiredCanaries());
  }

  private void explain(DeploymentView deployment) {
    List<AllocationView> unhealthy =
        api.deployments().allocations(deployment.id()).get().stream()
            .filter(allocation -> AllocationTable.health(allocation).equals("unhealthy"))
            .limit(UNHEALTHY_SHOWN)
            .toList();
    for (AllocationView allocation : unhealthy) {
      screen.line(
          "  Allocation %s (%s) was unhealthy."
              .formatted(screen.id(allocation.id()), allocation.name()));
      allocation
          .taskStates()
          .forEach((task, state) ->
              state.events().reversed().stream()
                  .filter(event -> event.exitCode() != 0 || event.type().contains("Failure"))
                  .findFirst()
                  .ifPresent(event ->
                      screen.line("    Task \"%s\": %s".formatted(task, event.displayMessage()))));
      allocation.consulErrors().forEach(error -> screen.line("    Consul: ", error));
    }
    if (!unhealthy.isEmpty()) {
      screen.line(
          "  See `steppe alloc status %1$s` and `steppe alloc logs -stderr %1$s`."
              .formatted(screen.id(unhealthy.getFirst().id())));
    }
  }
}

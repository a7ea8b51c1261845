package dev.steppe.cli.client.rollout;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import dev.steppe.cli.client.output.ProblemText;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.ApiException;
import dev.steppe.client.Response;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.problem.ProblemView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Shows a deployment's progress until it ends, and why it failed if it does. */
record DeploymentMonitor(SteppeClient api, Screen screen) {
  private static final int BAR_WIDTH = 20;
  private static final int RETRIES = 120;

  /** A check can begin to fail without any change of the deployment. */
  private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);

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
      new ProblemText(screen).print(ended.causes());
      api.in(ended.namespace())
          .jobs()
          .latestDeployment(ended.jobId())
          .find()
          .filter(latest -> ended.revertedJobVersion() != null && !latest.id().equals(id))
          .ifPresentOrElse(
              revert -> watch(revert.id()),
              () ->
                  screen.line(
                      "Version %d is not live. Fix the job and run it, or try again with `%s`."
                          .formatted(
                              ended.jobVersion(),
                              screen.command(ended.namespace(), "job redeploy", ended.jobId()))));
    }
    return false;
  }

  private DeploymentView watch(String id) {
    Response<DeploymentView> seen = patiently(() -> api.deployments().info(id).fetch());
    screen.line("Deployment %s of version %d:".formatted(screen.id(id), seen.value().jobVersion()));
    while (true) {
      DeploymentView deployment = seen.value();
      boolean active = Set.of("running", "paused").contains(deployment.status());
      screen.progress(
          Stream.concat(
                  progress(deployment).stream(),
                  active ? problems(deployment).stream() : Stream.empty())
              .toList());
      if (!active) {
        screen.line(
            "Deployment %s ".formatted(screen.id(id)),
            Span.status(deployment.status()),
            deployment.status().equals("successful") ? "." : ": " + deployment.statusDescription());
        return deployment;
      }
      long index = seen.index();
      seen = patiently(() -> api.deployments().info(id).await(index, LOOK_AGAIN));
    }
  }

  /** So that nobody waits for the deadline to learn what is wrong. */
  private List<List<Object>> problems(DeploymentView deployment) {
    return patiently(
            () -> api.in(deployment.namespace()).cluster().problemsOf(deployment.jobId()).find())
        .map(found ->
            new ProblemText(screen)
                .brief(found.problems().stream().filter(ProblemView::fault).toList()))
        .orElse(List.of());
  }

  /** A rollout outlives a restart of the server, so watching it does too. */
  private <T> T patiently(CheckedSupplier<T> read) {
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
    return Failsafe.with(retries).get(read);
  }

  private List<List<Object>> progress(DeploymentView deployment) {
    int width = deployment.taskGroups().keySet().stream().mapToInt(String::length).max().orElse(0);
    List<List<Object>> lines = new ArrayList<>();
    for (var group : deployment.taskGroups().entrySet()) {
      String name = group.getKey();
      lines.add(progress(name + " ".repeat(width - name.length()), group.getValue()));
    }
    if (deployment.status().equals("paused")) {
      lines.add(
          hint(
              "Paused",
              screen.command(
                  deployment.namespace(), "deployment resume", screen.id(deployment.id()))));
    } else if (deployment.status().equals("running") && waitsForOperator(deployment)) {
      lines.add(
          hint(
              "The canaries are healthy",
              screen.command(deployment.namespace(), "job promote", deployment.jobId())));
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
    return List.of(Span.notable("  %s. Go on with: %s".formatted(state, command)));
  }

  private static boolean waitsForOperator(DeploymentView deployment) {
    List<DeploymentView.DeploymentGroup> waiting =
        deployment.taskGroups().values().stream()
            .filter(group -> group.desiredCanaries() > 0 && !group.promoted())
            .toList();
    return waiting.stream().anyMatch(group -> !group.autoPromote())
        && waiting.stream().allMatch(group -> group.healthyAllocs() >= group.desiredCanaries());
  }
}

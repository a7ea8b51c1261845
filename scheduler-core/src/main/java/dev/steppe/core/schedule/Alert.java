package dev.steppe.core.schedule;

import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.core.placement.Fleet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something about a job that a person should hear of.
 *
 * @param subject the same each time that the same thing comes about
 * @param deployment the one that it is about, if any
 */
public record Alert(Kind kind, String subject, String text, @Nullable UUID deployment) {
  public enum Kind {
    CANARY_AWAITS_PROMOTION,
    DEPLOYMENT_FAILED,
    DRAIN_STALLED
  }

  /** What a decision brings about. */
  public static List<Alert> raisedBy(@Nullable JobState before, Outcome outcome, Fleet fleet) {
    Set<String> known =
        before == null
            ? Set.of()
            : standing(before, Stream.ofNullable(before.deployment()), fleet)
                .map(Alert::subject)
                .collect(Collectors.toSet());
    return standing(outcome.state(), outcome.deployments().stream(), fleet)
        .filter(alert -> !known.contains(alert.subject))
        .toList();
  }

  private static Stream<Alert> standing(
      JobState state, Stream<Deployment> deployments, Fleet fleet) {
    return Stream.concat(
        deployments.flatMap(deployment -> about(deployment).stream()),
        state.memory().waits().stream().flatMap(wait -> about(state.key(), wait, fleet).stream()));
  }

  private static Optional<Alert> about(Deployment deployment) {
    String version =
        "version %d of job \"%s\"".formatted(deployment.version(), deployment.job().id());
    if (deployment.status() == Deployment.Status.FAILED) {
      return Optional.of(
          new Alert(
              Kind.DEPLOYMENT_FAILED,
              "failed " + deployment.id(),
              "The deployment of %s has failed: %s.".formatted(version, deployment.description()),
              deployment.id()));
    }
    return deployment.waitsForOperator()
        ? Optional.of(
            new Alert(
                Kind.CANARY_AWAITS_PROMOTION,
                "canaries " + deployment.id(),
                "The canaries of %s are healthy, and await promotion.".formatted(version),
                deployment.id()))
        : Optional.empty();
  }

  private static Optional<Alert> about(JobKey job, TurnWait wait, Fleet fleet) {
    return Optional.ofNullable(wait.reason().node())
        .filter(_ -> wait.reason().kind() == Reason.Kind.NODE_DRAINING && wait.stalled())
        .flatMap(fleet::node)
        .flatMap(node ->
            Optional.ofNullable(node.drain())
                .map(drain ->
                    new Alert(
                        Kind.DRAIN_STALLED,
                        "drain %s %s %s"
                            .formatted(
                                node.id(), drain.startedAt(), List.of(job.id(), wait.group())),
                        "The drain of node \"%s\" has stalled on job \"%s\". %s"
                            .formatted(node.profile().name(), job.id(), wait.describe()),
                        null)));
  }
}

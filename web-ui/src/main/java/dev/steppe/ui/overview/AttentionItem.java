package dev.steppe.ui.overview;

import dev.steppe.api.job.StoredJob;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.TurnWait;
import dev.steppe.ui.allocation.AllocationLine;
import dev.steppe.ui.page.Link;
import dev.steppe.ui.page.Links;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that an operator should look at. */
record AttentionItem(Kind kind, Link subject, String message) {

  /** The most urgent first. {@code status} picks the badge's tone and sign. */
  enum Kind {
    FAILING("failing", "failed"),
    NODE_DOWN("node down", "down"),
    STALLED("stalled", "pending"),
    UNPLACED("no room", "pending"),
    CONSUL("Consul error", "critical"),
    PROMOTION("awaiting promotion", "promotable"),
    PAUSED("paused", "paused");

    private final String words;
    private final String status;

    Kind(String words, String status) {
      this.words = words;
      this.status = status;
    }

    public String words() {
      return words;
    }

    public String status() {
      return status;
    }
  }

  static List<AttentionItem> about(
      StoredJob job, @Nullable Deployment deployment, List<Allocation> allocations) {
    if (job.job().stop()) {
      return List.of();
    }
    Link link = Links.job(job.key());
    List<AttentionItem> concerns = new ArrayList<>();
    if (deployment != null) {
      about(job, deployment).ifPresent(concerns::add);
    }
    allocations.stream()
        .flatMap(allocation -> AllocationLine.taskTroubles(allocation).stream())
        .findFirst()
        .ifPresent(
            trouble -> concerns.add(new AttentionItem(Kind.FAILING, link, "Task " + trouble)));
    allocations.stream()
        .flatMap(allocation -> allocation.services().errors().stream())
        .findFirst()
        .ifPresent(error -> concerns.add(new AttentionItem(Kind.CONSUL, link, error)));
    job.memory()
        .queued()
        .forEach((group, count) ->
            concerns.add(
                new AttentionItem(
                    Kind.UNPLACED,
                    link,
                    "Group %s has %d waiting for room".formatted(group, count))));
    job.memory().waits().stream()
        .filter(TurnWait::stalled)
        .forEach(wait -> concerns.add(new AttentionItem(Kind.STALLED, link, wait.describe())));
    return concerns;
  }

  private static Optional<AttentionItem> about(StoredJob job, Deployment deployment) {
    var link = new Link(job.key().id(), Links.deployment(deployment.id()));
    String version = "Version " + deployment.version();
    if (deployment.status() == Deployment.Status.FAILED
        && deployment.version() == job.version().value().number()) {
      return Optional.of(
          new AttentionItem(
              Kind.FAILING, link, version + " is not live. " + deployment.description()));
    }
    if (deployment.status() == Deployment.Status.PAUSED) {
      return Optional.of(new AttentionItem(Kind.PAUSED, link, version + " is half rolled out"));
    }
    return deployment.waitsForOperator()
        ? Optional.of(
            new AttentionItem(
                Kind.PROMOTION,
                link,
                "The canaries of version %d are healthy".formatted(deployment.version())))
        : Optional.empty();
  }
}

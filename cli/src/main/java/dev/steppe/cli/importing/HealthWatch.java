package dev.steppe.cli.importing;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.allocation.AllocationView;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Tells when a job that has been started here has been healthy for long enough. */
final class HealthWatch {
  private final SteppeClient api;
  private final Screen screen;
  private final Job job;
  private final long version;
  private final Duration settle;

  /** Each allocation with its restarts, as they have been since {@link #since}. */
  private Map<String, Integer> steady = Map.of();

  /** Failures that had been made good at the first look, in a job that has run for a while. */
  private @Nullable Set<String> replaced;

  private long since;
  private String awaited = "its instances";

  HealthWatch(SteppeClient api, Screen screen, Job job, long version, Duration settle) {
    this.screen = screen;
    this.api = api;
    this.job = job;
    this.version = version;
    this.settle = settle;
  }

  /** What was lacking at the last look. */
  String awaited() {
    return awaited;
  }

  /** Throws a {@link ClientException} once the job has failed. */
  boolean isSettled() {
    if (job.isParent()) {
      return true;
    }
    JsonNode now = api.jobs().info(job.id()).get().json();
    if (now.path("Version").asLong() != version) {
      throw new ClientException("The job was changed, stopped or reverted here meanwhile.");
    }
    List<AllocationView> all =
        api.jobs().allocations(job.id()).get().stream()
            .filter(each -> each.jobVersion() == version)
            .toList();
    if (replaced == null) {
      replaced =
          all.stream()
              .filter(
                  each -> !each.desiredStatus().equals("run") || !each.nextAllocation().isEmpty())
              .map(AllocationView::id)
              .collect(Collectors.toSet());
    }
    Set<String> past = replaced;
    all = all.stream().filter(each -> !past.contains(each.id())).toList();
    all.forEach(this::requireNotFailed);
    List<AllocationView> allocations =
        all.stream().filter(each -> each.desiredStatus().equals("run")).toList();
    Optional<String> lacking = lacking(allocations);
    Map<String, Integer> seen = new HashMap<>(Map.of("", 0));
    for (AllocationView each : allocations) {
      seen.put(each.id(), each.taskStates().values().stream().mapToInt(it -> it.restarts()).sum());
    }
    if (lacking.isPresent() || !seen.equals(steady)) {
      since = System.nanoTime();
    }
    steady = lacking.isPresent() ? Map.of() : seen;
    awaited = lacking.orElse("its tasks to run without a restart");
    return lacking.isEmpty() && System.nanoTime() - since >= settle.toNanos();
  }

  private Optional<String> lacking(List<AllocationView> allocations) {
    for (TaskGroup group : job.groups()) {
      long placed = allocations.stream().filter(it -> it.taskGroup().equals(group.name())).count();
      if (!job.type().runsOnEveryNode() && placed < group.count()) {
        return Optional.of("room for group \"%s\"".formatted(group.name()));
      }
    }
    if (job.type().runsOnEveryNode() && allocations.isEmpty()) {
      return Optional.of("a node that suits it");
    }
    return allocations.stream()
        .filter(each -> !isHealthy(each))
        .map(each -> each.name() + " to be healthy")
        .findFirst()
        .or(this::failingService);
  }

  /** A verdict may leave checks out, and is not taken back when one fails later. */
  private Optional<String> failingService() {
    return api.cluster().services().get().stream()
        .filter(service -> service.jobs().contains(job.id()))
        .flatMap(service -> api.cluster().service(service.name(), 1).get().instances().stream())
        .filter(it ->
            it.jobId().equals(job.id()) && !Set.of("passing", "warning").contains(it.status()))
        .map(it -> "service \"%s\", which is %s".formatted(it.name(), it.status()))
        .findFirst();
  }

  private boolean isHealthy(AllocationView allocation) {
    if (job.type().runsToCompletion()) {
      return Set.of("running", "complete").contains(allocation.clientStatus());
    }
    return allocation.clientStatus().equals("running") && Boolean.TRUE.equals(verdict(allocation));
  }

  private void requireNotFailed(AllocationView allocation) {
    if (allocation.clientStatus().equals("failed") || Boolean.FALSE.equals(verdict(allocation))) {
      throw new ClientException(
          "%s is unhealthy. See `%s`."
              .formatted(
                  allocation.name(),
                  screen.command(
                      allocation.namespace(), "alloc status", screen.id(allocation.id()))));
    }
  }

  private static @Nullable Boolean verdict(AllocationView allocation) {
    return allocation.deploymentStatus() == null ? null : allocation.deploymentStatus().healthy();
  }
}

package dev.steppe.ui.job;

import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.ui.page.Moment;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that the page of one job shows. */
record JobPage(
    JobLine job,
    String datacenters,
    int priority,
    @Nullable Parent parent,
    @Nullable Moment nextLaunch,
    @Nullable Rollout rollout,
    Listing<AllocationLine> allocations,
    Listing<JobLine> children,
    Listing<Version> versions) {

  record Parent(String id, String link) {}

  record Rollout(long version, String status, String description, List<Progress> groups) {
    static Rollout of(Deployment deployment) {
      return new Rollout(
          deployment.version(),
          deployment.status().wireName(),
          deployment.description(),
          deployment.groups().entrySet().stream()
              .map(group -> Progress.of(group.getKey(), group.getValue()))
              .toList());
    }
  }

  record Progress(String group, int healthy, int unhealthy, int wanted, String canaries) {
    static Progress of(String name, Deployment.Group group) {
      Deployment.Counts counts = group.counts();
      String canaries =
          group.desiredCanaries() == 0
              ? ""
              : "%d of %d, %s"
                  .formatted(
                      counts.canaries().size(),
                      group.desiredCanaries(),
                      group.promoted() ? "promoted" : "not promoted");
      return new Progress(
          name, counts.healthy(), counts.unhealthy(), counts.desiredTotal(), canaries);
    }
  }

  record Version(long number, boolean stable, String origin, Moment submitted) {
    static Version of(JobVersion version, Instant now) {
      String origin =
          switch (version.origin().kind()) {
            case SUBMIT -> "submitted";
            case SCALE -> "scaled";
            case REVERT -> "reverted to version " + version.origin().from();
            case AUTO_REVERT -> "reverted automatically to version " + version.origin().from();
            case REDEPLOY -> "redeployed";
            case STOP -> "stopped";
          };
      return new Version(
          version.number(), version.stable(), origin, Moment.of(version.submittedAt(), now));
    }
  }
}

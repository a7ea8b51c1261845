package dev.steppe.ui.job;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobSummary;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.store.Commits;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.job.Job;
import dev.steppe.ui.page.Moment;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Reads what the job pages show, each from one moment of the database. */
@Component
class JobPages {
  private final Commits commits;
  private final Jobs jobs;
  private final JobSummaries summaries;
  private final JobVersions versions;
  private final Allocations allocations;
  private final Deployments deployments;
  private final Nodes nodes;
  private final Clock clock;

  JobPages(
      Commits commits,
      Jobs jobs,
      JobSummaries summaries,
      JobVersions versions,
      Allocations allocations,
      Deployments deployments,
      Nodes nodes,
      Clock clock) {
    this.commits = commits;
    this.jobs = jobs;
    this.summaries = summaries;
    this.versions = versions;
    this.allocations = allocations;
    this.deployments = deployments;
    this.nodes = nodes;
    this.clock = clock;
  }

  /** Child jobs are left to their parent's page. */
  Listing<JobLine> list() {
    return commits.snapshot(() ->
        Listing.of(
            jobs.list(Jobs.ALL_NAMESPACES, "").stream()
                .filter(job -> job.job().parentId().isEmpty())
                .toList(),
            this::jobLines));
  }

  Optional<JobPage> find(JobKey key) {
    return commits.snapshot(() -> jobs.find(key).map(this::page));
  }

  private JobPage page(StoredJob stored) {
    Job job = stored.job();
    Instant now = clock.instant();
    Instant nextLaunch = stored.nextLaunch();
    var parent = new JobKey(job.namespace(), job.parentId());
    return new JobPage(
        JobLine.of(stored, summaries.of(stored), now),
        String.join(", ", job.datacenters()),
        job.priority(),
        parent.id().isEmpty() ? null : new JobPage.Parent(parent.id(), JobLinks.to(parent)),
        nextLaunch == null ? null : Moment.of(nextLaunch, now),
        deployments.latest(stored).map(latest -> JobPage.Rollout.of(latest.value())).orElse(null),
        Listing.of(
            allocations.ofJob(stored).stream()
                .map(StoredAllocation::allocation)
                .sorted(AllocationLine.order())
                .toList(),
            this::allocationLines),
        Listing.of(children(job), this::jobLines),
        Listing.of(
            versions.history(stored),
            shown -> shown.stream().map(one -> JobPage.Version.of(one.value(), now)).toList()));
  }

  private List<StoredJob> children(Job job) {
    if (!job.isParent()) {
      return List.of();
    }
    return jobs.list(job.namespace(), job.id() + "/").stream()
        .filter(child -> child.job().parentId().equals(job.id()))
        .sorted(Comparator.comparingLong(StoredJob::createIndex).reversed())
        .toList();
  }

  private List<JobLine> jobLines(List<StoredJob> shown) {
    Map<JobKey, JobSummary> counts = summaries.of(shown);
    Instant now = clock.instant();
    return shown.stream()
        .map(job -> JobLine.of(job, Objects.requireNonNull(counts.get(job.key())), now))
        .toList();
  }

  private List<AllocationLine> allocationLines(List<Allocation> shown) {
    Map<UUID, Node> hosts = nodes.load(shown.stream().map(Allocation::node).toList());
    Instant now = clock.instant();
    return shown.stream()
        .map(allocation -> {
          Node node = hosts.get(allocation.node());
          String name = node == null ? "(removed)" : node.profile().name();
          return AllocationLine.of(allocation, name, now);
        })
        .toList();
  }
}

package dev.steppe.api.problem;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.node.StoredNode;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Batches;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.problem.ProblemFinder;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Loads what {@link ProblemFinder} reads. Its answers are whole: show each caller only its share.
 */
@Component
public class ProblemSurvey {
  /** Of a parent's children, one job's survey looks at the newest. */
  private static final int CHILDREN = 50;

  private final Commits commits;
  private final Jobs jobs;
  private final Deployments deployments;
  private final Allocations allocations;
  private final Nodes nodes;
  private final Namespaces namespaces;
  private final Clock clock;

  ProblemSurvey(
      Commits commits,
      Jobs jobs,
      Deployments deployments,
      Allocations allocations,
      Nodes nodes,
      Namespaces namespaces,
      Clock clock) {
    this.namespaces = namespaces;
    this.commits = commits;
    this.jobs = jobs;
    this.deployments = deployments;
    this.allocations = allocations;
    this.nodes = nodes;
    this.clock = clock;
  }

  /** Those of a namespace's jobs, or with {@code *} of all, and those of the nodes. */
  public List<Problem> ofCluster(String namespace) {
    return commits.consistently(() ->
        of(
            jobs.list(namespace, ""),
            allocations.current(),
            nodes.list("").stream().map(StoredNode::node).toList()));
  }

  /** Those of a job, and of the jobs that it has launched. */
  public List<Problem> ofJob(JobKey key) {
    return commits.consistently(() -> {
      StoredJob job = jobs.get(key);
      List<StoredJob> family =
          Stream.concat(
                  Stream.of(job),
                  job.job().isParent() ? jobs.children(key, 0, CHILDREN).stream() : Stream.empty())
              .toList();
      List<StoredAllocation> current =
          family.stream().flatMap(each -> allocations.currentOf(each).stream()).toList();
      Collection<Node> hosts =
          nodes.load(current.stream().map(each -> each.allocation().node()).toList()).values();
      return of(family.stream(), current, hosts).stream()
          .filter(problem -> problem.job() != null)
          .toList();
    });
  }

  /** Those of a node, of the instances on it, and of its drain. */
  public List<Problem> ofNode(Node node) {
    return commits.consistently(() -> {
      List<StoredAllocation> held = allocations.holdingResourcesOn(List.of(node.id()));
      Stream<StoredJob> owners =
          held.stream()
              .map(each -> each.allocation().job())
              .distinct()
              .flatMap(key -> jobs.find(key).stream());
      return of(owners, held, List.of(node)).stream()
          .filter(problem -> node.id().equals(problem.node()) && problem.deployment() == null)
          .toList();
    });
  }

  /** Those that the caller may know of. Their output needs {@code read-logs} besides. */
  public static List<Problem> visibleTo(Caller caller, List<Problem> problems) {
    return problems.stream()
        .filter(problem ->
            problem.job() != null
                ? caller.can(Capability.READ_JOB, problem.job().namespace())
                : caller.can(Privilege.NODE_READ))
        .toList();
  }

  /**
   * What a survey leaves out for this caller, so that silence is not taken for good news. It names
   * no namespace.
   */
  public List<String> unseenBy(Caller caller, String namespace) {
    List<String> unseen = new ArrayList<>();
    if (namespace.equals(NamespaceScope.ALL)
        && !namespaces.list().stream()
            .allMatch(each -> caller.can(Capability.READ_JOB, each.value().name()))) {
      unseen.add(
          caller.canSomewhere(Capability.READ_JOB)
              ? "Your token may not read the jobs of every namespace."
              : "Your token may not read jobs.");
    }
    if (!caller.can(Privilege.NODE_READ)) {
      unseen.add("Your token may not read nodes.");
    }
    return unseen;
  }

  /** For a caller that has read these already, within one snapshot. */
  public List<Problem> of(
      Stream<StoredJob> found, List<StoredAllocation> current, Collection<Node> hosts) {
    Map<UUID, List<Allocation>> byJob =
        current.stream()
            .collect(
                Collectors.groupingBy(
                    StoredAllocation::incarnation,
                    Collectors.mapping(StoredAllocation::allocation, Collectors.toList())));
    return ProblemFinder.of(
        Batches.map(found, batch -> surveyed(batch, byJob)), hosts, clock.instant());
  }

  private List<ProblemFinder.Surveyed> surveyed(
      List<StoredJob> batch, Map<UUID, List<Allocation>> byJob) {
    Map<JobKey, Deployment> latest =
        deployments
            .load(batch.stream().flatMap(job -> Stream.ofNullable(job.deployment())).toList())
            .stream()
            .map(Stored::value)
            .collect(Collectors.toMap(Deployment::job, deployment -> deployment));
    return batch.stream()
        .map(job ->
            new ProblemFinder.Surveyed(
                new JobState(
                    job.key(),
                    job.version().value(),
                    Map.of(),
                    latest.get(job.key()),
                    byJob.getOrDefault(job.incarnation(), List.of()),
                    job.memory()),
                job.nextLaunch()))
        .toList();
  }
}

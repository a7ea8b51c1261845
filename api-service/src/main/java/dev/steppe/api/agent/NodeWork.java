package dev.steppe.api.agent;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.jobspec.feature.JobFeatures;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.protocol.Assignment;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Work;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Answers a node's long poll with what it should be doing. */
@Component
class NodeWork {
  private final NodeSessions sessions;
  private final Topics topics;
  private final Allocations allocations;
  private final JobVersions versions;
  private final Nodes nodes;

  NodeWork(
      NodeSessions sessions,
      Topics topics,
      Allocations allocations,
      JobVersions versions,
      Nodes nodes) {
    this.nodes = nodes;
    this.sessions = sessions;
    this.topics = topics;
    this.allocations = allocations;
    this.versions = versions;
  }

  Work await(NodeSessions.Credentials caller, Work.Request request) {
    sessions.authenticate(caller);
    long index = topics.await(Topic.work(caller.node()), request.index(), Protocol.LONG_POLL);
    // Again, because a duplicate may have registered meanwhile, and only one may get the work.
    sessions.authenticate(caller);

    List<StoredAllocation> known = allocations.unendedOn(caller.node(), request.unended());
    List<Assignment> assignments =
        known.stream()
            .filter(stored -> !stored.allocation().withheld())
            .filter(stored ->
                !stored.allocation().report().status().ended()
                    || request.unended().contains(stored.id()))
            .map(stored -> Assignment.of(stored.allocation(), stored.incarnation()))
            .toList();
    Set<UUID> gone = allocations.unknownOn(caller.node(), request.allocations());
    Node node = nodes.get(caller.node()).node();
    List<Work.Sent> jobs = missingJobs(node, assignments, request.jobs());
    Set<JobRef> readable = new HashSet<>(request.jobs());
    jobs.forEach(sent -> readable.add(sent.ref()));
    return new Work(
        index,
        assignments.stream().filter(each -> readable.contains(each.job())).toList(),
        jobs,
        gone,
        !node.eligible());
  }

  /**
   * Leaves out what needs more than the agent has, which happens if an older one took the node
   * over.
   */
  private List<Work.Sent> missingJobs(Node node, List<Assignment> assignments, Set<JobRef> known) {
    List<VersionKey> missing =
        assignments.stream()
            .map(Assignment::job)
            .filter(ref -> !known.contains(ref))
            .map(ref -> new VersionKey(ref.incarnation(), ref.version()))
            .toList();
    if (missing.isEmpty()) {
      return List.of();
    }
    Predicate<String> announced = NodeFeatures.of(node.profile());
    List<Work.Sent> jobs = new ArrayList<>();
    versions
        .load(missing)
        .forEach((key, version) -> {
          Job job = version.value().expanded();
          if (JobFeatures.lacking(JobFeatures.neededBy(job), announced).isEmpty()) {
            jobs.add(Work.Sent.of(new JobRef(key.incarnation(), key.number()), job, announced));
          }
        });
    return jobs;
  }
}

package dev.steppe.api.agent;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.job.ClientStatus;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.node.NodeSessions;
import dev.steppe.api.node.Nodes;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.api.platform.overload.SharedStatement;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.watch.Topics;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.jobspec.feature.JobFeatures;
import dev.steppe.jobspec.job.Job;
import dev.steppe.wire.protocol.Assignment;
import dev.steppe.wire.protocol.JobRef;
import dev.steppe.wire.protocol.Protocol;
import dev.steppe.wire.protocol.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Answers a node's long poll with what it should be doing. */
@Component
class NodeWork {
  /** A request whose wait ended at this index. */
  private record Poll(UUID node, Work.Request request, long index) {}

  /** A job is written out once for all the nodes that can read the same. */
  private record Edition(VersionKey version, Set<String> features) {}

  private final NodeSessions sessions;
  private final Topics topics;
  private final Allocations allocations;
  private final JobVersions versions;
  private final Nodes nodes;
  private final SharedStatement<Poll, Work> answers = SharedStatement.of("work", this::answer);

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
    ActiveRequest.waitFreely();
    long index =
        topics.park(
            Topic.work(caller.node()), request.index(), Protocol.scattered(Protocol.LONG_POLL));
    Work work = answers.ask(new Poll(caller.node(), request, index));
    // A duplicate may have registered meanwhile, and only one may get the work.
    sessions.confirm(caller);
    return work;
  }

  private List<Work> answer(List<Poll> polls) {
    List<UUID> ids = polls.stream().map(Poll::node).toList();
    Map<UUID, Long> collected = nodes.lastCollected(ids);
    Map<UUID, Node> asking = nodes.load(ids);
    Map<UUID, Long> since = new HashMap<>();
    Set<Poll> anew = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Poll poll : polls) {
      long seen = poll.request().index();
      // Changes would not show a row that was deleted, or a commit that was lost.
      boolean follows =
          seen > 0 && seen <= poll.index() && seen >= collected.getOrDefault(poll.node(), 0L);
      since.merge(poll.node(), follows ? seen : Allocations.EVERYTHING, Math::min);
      if (!follows) {
        anew.add(poll);
      }
    }
    Map<UUID, List<StoredAllocation>> news =
        allocations
            .newsAfter(
                since, anew.stream().flatMap(poll -> poll.request().unended().stream()).toList())
            .stream()
            .collect(groupingBy(each -> each.allocation().node()));
    Map<UUID, UUID> homes =
        allocations.nodesOf(
            anew.stream().flatMap(poll -> poll.request().allocations().stream()).toList());
    var due = new IdentityHashMap<Poll, List<Assignment>>();
    polls.forEach(poll -> due.put(poll, assignments(poll, news)));
    var jobs =
        versions.load(
            due.entrySet().stream()
                .flatMap(each -> missing(each.getKey(), each.getValue()).stream())
                .toList());
    Map<Edition, Optional<Work.Sent>> written = new HashMap<>();
    return polls.stream()
        .map(poll -> {
          Node node =
              Optional.ofNullable(asking.get(poll.node()))
                  .orElseThrow(() -> Refusal.notFound("node"));
          Set<UUID> gone =
              anew.contains(poll)
                  ? poll.request().allocations().stream()
                      .filter(id -> !poll.node().equals(homes.get(id)))
                      .collect(toSet())
                  : Set.of();
          return work(poll, node, due.getOrDefault(poll, List.of()), gone, jobs, written);
        })
        .toList();
  }

  private static List<Assignment> assignments(Poll poll, Map<UUID, List<StoredAllocation>> news) {
    return news.getOrDefault(poll.node(), List.of()).stream()
        .filter(stored -> !stored.allocation().withheld())
        .filter(stored -> poll.request().unended().contains(stored.id()) || mayRun(stored))
        .map(stored -> Assignment.of(stored.allocation(), stored.incarnation()))
        .toList();
  }

  private static boolean mayRun(StoredAllocation stored) {
    Allocation allocation = stored.allocation();
    return (allocation.holdsResources() || stored.status() == ClientStatus.LOST)
        && !allocation.report().status().ended();
  }

  private static List<VersionKey> missing(Poll poll, List<Assignment> assignments) {
    return assignments.stream()
        .map(Assignment::job)
        .distinct()
        .filter(ref -> !poll.request().jobs().contains(ref))
        .map(ref -> new VersionKey(ref.incarnation(), ref.version()))
        .toList();
  }

  private static Work work(
      Poll poll,
      Node node,
      List<Assignment> assignments,
      Set<UUID> gone,
      Map<VersionKey, Stored<JobVersion>> versions,
      Map<Edition, Optional<Work.Sent>> written) {
    List<Work.Sent> jobs = new ArrayList<>();
    for (VersionKey key : missing(poll, assignments)) {
      Stored<JobVersion> version = versions.get(key);
      if (version != null) {
        written
            .computeIfAbsent(
                new Edition(key, NodeFeatures.announcedBy(node.profile())),
                edition -> write(edition, version.value().expanded()))
            .ifPresent(jobs::add);
      }
    }
    Set<JobRef> readable = new HashSet<>(poll.request().jobs());
    jobs.forEach(sent -> readable.add(sent.ref()));
    return new Work(
        poll.index(),
        assignments.stream().filter(each -> readable.contains(each.job())).toList(),
        jobs,
        gone,
        !node.eligible());
  }

  /**
   * Empty if it needs more than the agent has, which happens if an older one took the node over.
   */
  private static Optional<Work.Sent> write(Edition edition, Job job) {
    Predicate<String> announced = edition.features()::contains;
    var ref = new JobRef(edition.version().incarnation(), edition.version().number());
    return JobFeatures.lacking(JobFeatures.neededBy(job), announced).isEmpty()
        ? Optional.of(Work.Sent.of(ref, job, announced))
        : Optional.empty();
  }
}

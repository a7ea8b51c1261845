package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.overload.ActiveRequest;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.plan.JointFit;
import dev.steppe.core.plan.NodePlanner;
import dev.steppe.core.plan.Plan;
import dev.steppe.core.plan.Planner;
import dev.steppe.core.plan.VariableReaders;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Plans what a change to nodes or to a variable would do, across the jobs that it reaches. */
@Component
public class MaintenancePlans {
  private final Commits commits;
  private final JobSnapshots snapshots;
  private final Allocations allocations;
  private final Jobs jobs;
  private final FleetCache fleets;

  MaintenancePlans(
      Commits commits,
      JobSnapshots snapshots,
      Allocations allocations,
      Jobs jobs,
      FleetCache fleets) {
    this.commits = commits;
    this.snapshots = snapshots;
    this.allocations = allocations;
    this.jobs = jobs;
    this.fleets = fleets;
  }

  /** A variable's readers in one job, and the restarts that follow. */
  public record Reconfiguration(JobKey job, List<VariableReaders.Reader> readers, Plan plan) {}

  public Map<JobKey, Plan> ofNodes(Set<UUID> nodes, NodePlanner.Event event) {
    List<JobSnapshot> read =
        commits.snapshot(() -> {
          Fleet fleet = fleets.current();
          if (nodes.stream().anyMatch(node -> fleet.node(node).isEmpty())) {
            throw Refusal.notFound("node");
          }
          Stream<JobKey> newcomers =
              event instanceof NodePlanner.Event.MetaEdit
                  ? jobs.wantingNodes().stream().map(StoredJob::key)
                  : Stream.empty();
          List<JobKey> reached =
              Stream.concat(
                      allocations.holdingResourcesOn(nodes).stream()
                          .map(each -> each.allocation().job()),
                      newcomers)
                  .distinct()
                  .toList();
          return snapshots.loadAll(reached).stream().filter(each -> each.state() != null).toList();
        });
    return read.isEmpty()
        ? Map.of()
        : NodePlanner.plan(
            nodes,
            event,
            read.stream().map(each -> Objects.requireNonNull(each.state())).toList(),
            read.getLast().fleet(),
            read.getLast().context().withCheckpoint(ActiveRequest::checkpoint));
  }

  public List<Outcome> ofNewJobs(List<Job> wanted) {
    if (wanted.isEmpty()) {
      return List.of();
    }
    var any = new JobKey(wanted.getFirst().namespace(), wanted.getFirst().id());
    JobSnapshot read = commits.snapshot(() -> snapshots.load(any));
    return JointFit.place(
        wanted, read.fleet(), read.context().withCheckpoint(ActiveRequest::checkpoint));
  }

  /** Each job, whether it is new or not, is rolled out after those before it. */
  public List<Plan> ofRuns(List<Command.Submit> runs) {
    List<JobKey> keys =
        runs.stream().map(run -> new JobKey(run.job().namespace(), run.job().id())).toList();
    if (Set.copyOf(keys).size() < keys.size()) {
      throw Refusal.invalid("A job can be in Runs only once.");
    }
    List<JobSnapshot> read = commits.snapshot(() -> snapshots.loadAll(keys));
    List<JointFit.Run> inTurn = new ArrayList<>();
    for (JobSnapshot job : read) {
      inTurn.add(
          new JointFit.Run(
              job.state(),
              runs.get(inTurn.size()),
              job.context().withCheckpoint(ActiveRequest::checkpoint)));
    }
    return read.isEmpty() ? List.of() : JointFit.inTurn(inTurn, read.getLast().fleet());
  }

  /** Jobs do not share a budget, so each is planned alone. */
  public List<Reconfiguration> ofVariable(String namespace, String path, VariableReaders readers) {
    List<JobKey> candidates =
        commits.snapshot(() ->
            jobs.list(namespace, "")
                .filter(each ->
                    each.status() != JobState.Status.DEAD && readers.mayBeReadBy(each.job()))
                .map(StoredJob::key)
                .toList());
    List<Reconfiguration> found = new ArrayList<>();
    for (JobKey key : candidates) {
      JobSnapshot snapshot = commits.snapshot(() -> snapshots.load(key));
      JobState state = snapshot.state();
      List<VariableReaders.Reader> reading =
          state == null
              ? List.of()
              : readers.in(state, snapshot.fleet(), ActiveRequest::checkpoint);
      if (state != null && !reading.isEmpty()) {
        Map<UUID, List<String>> restarting = new HashMap<>();
        reading.stream()
            .filter(each -> each.effect().equals("restart"))
            .forEach(each ->
                restarting.put(each.allocation().id(), List.of("nomadVar " + Names.quoted(path))));
        found.add(
            new Reconfiguration(
                key,
                reading,
                Planner.planReconfiguration(
                    state,
                    restarting,
                    snapshot.fleet(),
                    snapshot.context().withCheckpoint(ActiveRequest::checkpoint))));
      }
    }
    return found;
  }
}

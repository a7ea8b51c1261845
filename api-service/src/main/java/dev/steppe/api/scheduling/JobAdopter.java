package dev.steppe.api.scheduling;

import dev.steppe.api.allocation.AllocationWriter;
import dev.steppe.api.allocation.Allocations;
import dev.steppe.api.allocation.StoredAllocation;
import dev.steppe.api.deployment.Deployments;
import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.evaluation.NoOpId;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.recovery.Adoption;
import dev.steppe.core.recovery.JobRecovery;
import dev.steppe.core.recovery.Offer;
import dev.steppe.core.schedule.Action;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads what {@link JobRecovery} decides on, and writes what it adopts. */
@Component
public class JobAdopter {

  /**
   * What recovery does to one job.
   *
   * @param former the allocations of a job that is replaced
   * @param next what the scheduler would do first afterwards
   */
  public record Change(
      JobKey key,
      @Nullable StoredJob before,
      Adoption adoption,
      List<Allocation> former,
      List<Action> next) {}

  private final JobSnapshots snapshots;
  private final Jobs jobs;
  private final JobVersions versions;
  private final JobWriter jobWriter;
  private final Deployments deployments;
  private final Allocations allocations;
  private final AllocationWriter allocationWriter;
  private final EvaluationQueue queue;
  private final List<JobAdmission> admissions;

  JobAdopter(
      JobSnapshots snapshots,
      Jobs jobs,
      JobVersions versions,
      JobWriter jobWriter,
      Deployments deployments,
      Allocations allocations,
      AllocationWriter allocationWriter,
      EvaluationQueue queue,
      List<JobAdmission> admissions) {
    this.snapshots = snapshots;
    this.jobs = jobs;
    this.versions = versions;
    this.jobWriter = jobWriter;
    this.deployments = deployments;
    this.allocations = allocations;
    this.allocationWriter = allocationWriter;
    this.queue = queue;
    this.admissions = admissions;
  }

  /** Call within a snapshot, or within a commit that has not yet written. */
  public Optional<Change> decide(JobKey key, List<Offer> offers, Set<UUID> heard, boolean discard) {
    JobSnapshot snapshot = snapshots.load(key);
    JobRecovery.Known known = known(snapshot, offers);
    var recovery = new JobRecovery(heard, snapshot.fleet(), snapshot.context());
    return (discard ? recovery.discard(known, offers) : recovery.adopt(known, offers))
        .map(adoption -> {
          List<Allocation> former =
              known != null && adoption.kind() == Adoption.Kind.REPLACED
                  ? recovery.retire(known.state(), offers)
                  : List.of();
          JobState after = adoption.after();
          List<Action> next =
              after == null
                  ? List.of()
                  : Scheduler.decide(
                          after,
                          new Command.Evaluate(false),
                          snapshot.fleet().apply(former).apply(adoption.allocations()),
                          snapshot.context())
                      .actions();
          return new Change(key, snapshot.job(), adoption, former, next);
        });
  }

  public void write(Commit commit, Change change) {
    Adoption adoption = change.adoption();
    JobState after = adoption.after();
    UUID incarnation = adoption.incarnation();
    if (after == null || incarnation == null) {
      return;
    }
    StoredJob before = change.before();
    if (before != null && !before.incarnation().equals(incarnation)) {
      writeAllocations(commit, before, change.former());
      jobWriter.delete(commit, before.key(), before.job());
      before = null;
    }
    for (JobVersion version : adoption.versions()) {
      var key = new VersionKey(incarnation, version.number());
      if (versions.find(key).isPresent()) {
        jobWriter.setStable(key, version.stable());
      } else {
        jobWriter.addVersion(commit, incarnation, version, null, null, null);
      }
    }
    jobWriter.save(
        commit,
        after,
        new JobWriter.Bookkeeping(
            incarnation,
            before == null ? null : before.blockedBy(),
            before == null ? null : before.nextLaunch(),
            null));
    commit.flush();
    for (Deployment deployment : adoption.deployments()) {
      if (before != null && deployment.id().equals(before.deployment())) {
        deployments.save(commit, deployment);
      } else {
        deployments.add(commit, deployment);
      }
    }
    commit.flush();
    admissions.forEach(rule -> rule.admitted(commit, after, Fleet.of(List.of())));
    writeAllocations(commit, jobs.get(change.key()), adoption.allocations());
    queue.add(incarnation, Trigger.JOB_REGISTER, commit.now());
  }

  /** A launch that fell due may have been made, and its job collected, by commits that are lost. */
  public void skipDueLaunches(Commit commit) {
    for (StoredJob parent : jobs.dueToLaunch(commit.now())) {
      jobWriter.advanceLaunch(commit, parent, ChildJobRules.nextLaunch(parent.job(), commit.now()));
    }
  }

  private JobRecovery.@Nullable Known known(JobSnapshot snapshot, List<Offer> offers) {
    StoredJob job = snapshot.job();
    JobState state = snapshot.state();
    if (job == null || state == null) {
      return null;
    }
    Map<Long, JobVersion> all = new HashMap<>(state.versions());
    List<VersionKey> named =
        Stream.concat(offers.stream().map(Offer::allocation), state.allocations().stream())
            .map(each -> job.versionKey(each.intent().version()))
            .toList();
    versions.load(named).forEach((key, version) -> all.put(key.number(), version.value()));
    return new JobRecovery.Known(
        job.incarnation(),
        new JobState(
            state.key(),
            state.current(),
            all,
            state.deployment(),
            state.allocations(),
            state.memory()));
  }

  private void writeAllocations(Commit commit, StoredJob job, List<Allocation> changed) {
    Map<UUID, StoredAllocation> stored =
        allocations.load(changed.stream().map(Allocation::id).toList()).stream()
            .collect(Collectors.toMap(StoredAllocation::id, found -> found));
    List<AllocationWriter.Edit> edits = new ArrayList<>();
    for (Allocation after : changed) {
      StoredAllocation before = stored.get(after.id());
      edits.add(
          new AllocationWriter.Edit(
              before,
              new StoredAllocation(
                  after,
                  job.incarnation(),
                  before == null ? NoOpId.of(job) : before.evaluation(),
                  IntentEdits.heldSlot(after, job.job().type()),
                  before == null ? commit.index() : before.createIndex(),
                  commit.index(),
                  commit.now())));
    }
    allocationWriter.write(commit, edits);
  }
}

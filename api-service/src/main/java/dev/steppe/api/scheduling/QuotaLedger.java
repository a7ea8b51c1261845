package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.job.Jobs;
import dev.steppe.api.namespace.Namespaces;
import dev.steppe.api.namespace.Quota;
import dev.steppe.api.namespace.QuotaListener;
import dev.steppe.api.namespace.Quotas;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.JobState;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.placement.Obstacle;
import dev.steppe.core.schedule.Allowance;
import dev.steppe.core.schedule.Charge;
import dev.steppe.core.schedule.Charges;
import dev.steppe.core.schedule.DecisionContext;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Sums up what a quota's jobs are charged. Nothing of it is stored, so nothing can drift. */
@Component
public class QuotaLedger implements QuotaListener {
  /** Judges decisions one after another, as one commit would write them. */
  final class Tally {
    private final Map<JobKey, JobState> admitted = new HashMap<>();
    private final Map<String, Map<JobKey, Charge>> stored = new HashMap<>();

    /** Refuses a command that raises its job's charge beyond what the quota has left. */
    void check(JobSnapshot snapshot, Decision decision) {
      Quota quota = decision.mayGrow() ? quotas.of(snapshot.key().namespace()).orElse(null) : null;
      if (quota == null) {
        return;
      }
      List<Obstacle> obstacles =
          commits.consistently(() -> {
            Fleet fleet = fleets.current();
            Charge before =
                snapshot.state() == null ? Charge.NONE : charge(snapshot.state(), fleet);
            Charge after =
                charge(decision.outcome().state(), fleet.apply(decision.outcome().allocations()));
            return after.exceeds(before)
                ? allowance(quota, snapshot.key(), fleet).obstacles(before, after)
                : List.<Obstacle>of();
          });
      if (!obstacles.isEmpty()) {
        throw Refusal.invalid(
            "Quota exceeded: %s. The peak includes canaries and surges. `steppe quota status %s` shows what uses the quota."
                .formatted(
                    obstacles.stream().map(Obstacle::describe).collect(Collectors.joining("; ")),
                    quota.name()));
      }
    }

    /** Counts a decision that is yet to be written. */
    void add(JobState after) {
      admitted.put(after.key(), after);
    }

    private Allowance allowance(Quota quota, JobKey job, Fleet fleet) {
      List<String> sharing = namespaces.withQuota(quota.name());
      Map<JobKey, Charge> charges =
          new HashMap<>(
              stored.computeIfAbsent(
                  quota.name(), _ -> charges(sharing, admitted.keySet(), fleet)));
      admitted.values().stream()
          .filter(each -> sharing.contains(each.key().namespace()))
          .forEach(each -> charges.put(each.key(), charge(each, fleet)));
      charges.remove(job);
      return new Allowance(
          quota.name(), quota.limit(), charges.values().stream().reduce(Charge.NONE, Charge::plus));
    }
  }

  private final Quotas quotas;
  private final Namespaces namespaces;
  private final Jobs jobs;
  private final JobStates states;
  private final FleetCache fleets;
  private final EvaluationQueue queue;
  private final Commits commits;
  private final Clock clock;

  QuotaLedger(
      Quotas quotas,
      Namespaces namespaces,
      Jobs jobs,
      JobStates states,
      FleetCache fleets,
      EvaluationQueue queue,
      Commits commits,
      Clock clock) {
    this.quotas = quotas;
    this.namespaces = namespaces;
    this.jobs = jobs;
    this.states = states;
    this.fleets = fleets;
    this.queue = queue;
    this.commits = commits;
    this.clock = clock;
  }

  /** By job, for all that are not dead. */
  public Map<JobKey, Charge> charges(String quota) {
    return commits.consistently(
        () -> charges(namespaces.withQuota(quota), Set.of(), fleets.current()));
  }

  /** A system job may now have leave to spread. */
  @Override
  public void quotasChanged(Commit commit) {
    commit.touch(Topic.CAPACITY, Topic.JOBS);
    queue.addBlocked(commit.now());
  }

  Tally begin() {
    return new Tally();
  }

  /**
   * For one decision; each is read once, when it is asked for. The commit need not check it again:
   * a system job is charged for a node from the moment that the node qualifies, so nobody else is
   * given that share.
   */
  Function<JobKey, Optional<Allowance>> allowances() {
    Map<JobKey, Optional<Allowance>> known = new HashMap<>();
    return job ->
        known.computeIfAbsent(
            job,
            _ ->
                commits.consistently(() ->
                    quotas
                        .of(job.namespace())
                        .map(quota -> begin().allowance(quota, job, fleets.current()))));
  }

  private Map<JobKey, Charge> charges(List<String> sharing, Set<JobKey> except, Fleet fleet) {
    return states
        .of(jobs.aliveIn(sharing).stream().filter(job -> !except.contains(job.key())).toList())
        .values()
        .stream()
        .collect(Collectors.toMap(JobState::key, job -> charge(job, fleet)));
  }

  private Charge charge(JobState job, Fleet fleet) {
    Instant now = clock.instant();
    return Charges.of(job, fleet, new DecisionContext(now, now, UUID::randomUUID));
  }
}

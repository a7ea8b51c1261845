package dev.steppe.api.scheduling;

import dev.steppe.api.job.CommandResult;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.db.SharedCommit;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.placement.Fleet;
import dev.steppe.core.schedule.Outcome;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Decides on a snapshot, then commits if what the decision rests on still holds. */
@Component
class Decisions {
  private static final Logger log = LoggerFactory.getLogger(Decisions.class);
  private static final int OPTIMISTIC_ATTEMPTS = 3;
  private static final int LOCK_STRIPES = 1024;

  private final Commits commits;
  private final JobSnapshots snapshots;
  private final FleetCache fleets;
  private final DecisionWriter writer;
  private final SharedCommit<PendingDecision, PendingDecision.Fate> shared;

  // Spares this server's threads from overtaking each other. Safety lies in the commit.
  private final List<Lock> jobLocks =
      Stream.<Lock>generate(ReentrantLock::new).limit(LOCK_STRIPES).toList();

  /** Two batches at once would choose the same nodes, and one would have to begin again. */
  private final Lock together = new ReentrantLock(true);

  Decisions(Commits commits, JobSnapshots snapshots, FleetCache fleets, DecisionWriter writer) {
    this.fleets = fleets;
    this.commits = commits;
    this.snapshots = snapshots;
    this.writer = writer;
    this.shared = new SharedCommit<>("decisions", commits, writer::write);
  }

  JobSnapshot look(JobKey key) {
    return commits.snapshot(() -> snapshots.load(key));
  }

  /** Takes a decision and commits it. {@code decide} may be called more than once. */
  CommandResult take(Caller caller, JobKey key, Function<JobSnapshot, Decision> decide) {
    return take(caller, key, decide, decide);
  }

  /** The same, where {@code decide} is too slow for the last try, which everyone waits for. */
  CommandResult take(
      Caller caller,
      JobKey key,
      Function<JobSnapshot, Decision> decide,
      Function<JobSnapshot, Decision> decideUnderLock) {
    Lock lock = jobLocks.get(Math.floorMod(key.hashCode(), LOCK_STRIPES));
    lock.lock();
    try {
      for (int attempt = 0; attempt < OPTIMISTIC_ATTEMPTS; attempt++) {
        try {
          JobSnapshot snapshot = look(key);
          return commit(new PendingDecision(snapshot, decide.apply(snapshot), caller));
        } catch (StaleSnapshotException e) {
          log.debug("Deciding again about {}: {}", key, e.getMessage());
        }
      }
      // Nothing can overtake a decision that is taken under the lock, so a busy job cannot starve.
      return commits.call(commit -> {
        JobSnapshot snapshot = snapshots.load(key);
        return writeAlone(
            commit, new PendingDecision(snapshot, decideUnderLock.apply(snapshot), caller));
      });
    } finally {
      lock.unlock();
    }
  }

  /**
   * Decides about each job on the fleet that those before it leave, and commits them all at once.
   *
   * @return the outcomes up to the first that did not hold. Those after it counted on it, so they
   *     must be decided again even if they were committed
   */
  List<Outcome> takeTogether(
      Caller caller, List<JobKey> keys, Function<JobSnapshot, Decision> decide) {
    List<JobSnapshot> read = commits.snapshot(() -> snapshots.loadAll(keys));
    together.lock();
    try {
      return takeInTurn(caller, read, commits.snapshot(fleets::current), decide);
    } finally {
      together.unlock();
    }
  }

  private List<Outcome> takeInTurn(
      Caller caller, List<JobSnapshot> jobs, Fleet fleet, Function<JobSnapshot, Decision> decide) {
    List<PendingDecision> decided = new ArrayList<>();
    for (JobSnapshot job : jobs) {
      JobSnapshot snapshot = job.with(decided.isEmpty() ? fleet : decided.getLast().fleetAfter());
      decided.add(new PendingDecision(snapshot, decide.apply(snapshot), caller));
      // What the others are asked to give up is read from the database.
      if (!decided.getLast().outcome().state().memory().preemptions().isEmpty()) {
        break;
      }
    }
    List<PendingDecision> changing = decided.stream().filter(writer::needsCommit).toList();
    Iterator<PendingDecision.Fate> fates =
        (changing.isEmpty()
                ? List.<PendingDecision.Fate>of()
                : commits.call(commit -> writer.write(commit, changing)))
            .iterator();
    return decided.stream()
        .takeWhile(
            each -> !writer.needsCommit(each) || fates.next() instanceof PendingDecision.Committed)
        .map(PendingDecision::outcome)
        .toList();
  }

  private CommandResult commit(PendingDecision pending) {
    if (!writer.needsCommit(pending)) {
      return pending.snapshot().noOp(pending.outcome());
    }
    return pending.canShareCommit()
        ? shared.submit(pending).applied()
        : commits.call(commit -> writeAlone(commit, pending));
  }

  private CommandResult writeAlone(Commit commit, PendingDecision pending) {
    return writer.write(commit, List.of(pending)).getFirst().applied();
  }
}

package dev.steppe.api.scheduling;

import dev.steppe.api.security.Caller;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Commits;
import dev.steppe.api.store.SharedCommit;
import dev.steppe.core.cluster.JobKey;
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
  private final Situations situations;
  private final DecisionWriter writer;
  private final SharedCommit<Proposal, Proposal.Fate> shared;

  // Spares this server's threads from overtaking each other. Safety lies in the commit.
  private final List<Lock> jobLocks =
      Stream.<Lock>generate(ReentrantLock::new).limit(LOCK_STRIPES).toList();

  Decisions(Commits commits, Situations situations, DecisionWriter writer) {
    this.commits = commits;
    this.situations = situations;
    this.writer = writer;
    this.shared = new SharedCommit<>("decisions", commits, writer::write);
  }

  Situation look(JobKey key) {
    return situations.ifKnown(key).orElseGet(() -> commits.snapshot(() -> situations.load(key)));
  }

  /** Takes a decision and commits it. {@code decide} may be called more than once. */
  Applied take(JobKey key, Function<Situation, Decision> decide) {
    Caller caller = Caller.current();
    Function<Situation, Proposal> propose =
        situation -> new Proposal(situation, decide.apply(situation), caller);
    Lock lock = jobLocks.get(Math.floorMod(key.hashCode(), LOCK_STRIPES));
    lock.lock();
    try {
      for (int attempt = 0; attempt < OPTIMISTIC_ATTEMPTS; attempt++) {
        try {
          return commit(propose.apply(look(key)));
        } catch (Overtaken e) {
          log.debug("Deciding again about {}: {}", key, e.getMessage());
        }
      }
      // Nothing can overtake a decision that is taken under the lock, so a busy job cannot starve.
      return commits.call(commit -> writeAlone(commit, propose.apply(situations.load(key))));
    } finally {
      lock.unlock();
    }
  }

  private Applied commit(Proposal proposal) {
    if (!writer.needsCommit(proposal)) {
      return DecisionWriter.nothing(proposal);
    }
    return proposal.canShareCommit()
        ? shared.submit(proposal).applied()
        : commits.call(commit -> writeAlone(commit, proposal));
  }

  private Applied writeAlone(Commit commit, Proposal proposal) {
    return writer.write(commit, List.of(proposal)).getFirst().applied();
  }
}

package dev.steppe.api.scheduling;

import dev.steppe.api.store.Commits;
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
  private static final int LOCK_STRIPES = 256;

  private final Commits commits;
  private final Situations situations;
  private final DecisionWriter writer;

  // Only spares this server's threads from overtaking each other. Safety lies in the commit.
  private final List<Lock> jobLocks =
      Stream.<Lock>generate(ReentrantLock::new).limit(LOCK_STRIPES).toList();

  Decisions(Commits commits, Situations situations, DecisionWriter writer) {
    this.commits = commits;
    this.situations = situations;
    this.writer = writer;
  }

  Situation look(JobKey key) {
    return commits.snapshot(() -> situations.load(key));
  }

  /** Takes a decision and commits it. {@code decide} may be called more than once. */
  Applied take(JobKey key, Function<Situation, Decision> decide) {
    Lock lock = jobLocks.get(Math.floorMod(key.hashCode(), LOCK_STRIPES));
    lock.lock();
    try {
      for (int attempt = 0; attempt < OPTIMISTIC_ATTEMPTS; attempt++) {
        try {
          return attempt(key, decide);
        } catch (Overtaken e) {
          log.debug("Deciding again about {}: {}", key, e.getMessage());
        }
      }
      // Nothing can overtake a decision that is taken under the lock, so a busy job cannot starve.
      return commits.call(commit -> {
        Situation situation = situations.load(key);
        return writer.write(commit, situation, decide.apply(situation));
      });
    } finally {
      lock.unlock();
    }
  }

  private Applied attempt(JobKey key, Function<Situation, Decision> decide) {
    Situation situation = look(key);
    Decision decision = decide.apply(situation);
    return writer.needsCommit(situation, decision)
        ? commits.call(commit -> writer.write(commit, situation, decision))
        : DecisionWriter.nothing(situation, decision);
  }
}

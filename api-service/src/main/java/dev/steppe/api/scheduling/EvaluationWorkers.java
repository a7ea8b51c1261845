package dev.steppe.api.scheduling;

import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.evaluation.Trigger;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.background.BackgroundWork;
import dev.steppe.api.platform.background.Loop;
import dev.steppe.api.platform.error.DatabaseOutage;
import dev.steppe.api.platform.error.OnHoldException;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Notifications;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.schedule.Outcome;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Evaluates the jobs that the queue says are due. */
@Component
class EvaluationWorkers implements BackgroundWork {
  private static final Logger log = LoggerFactory.getLogger(EvaluationWorkers.class);
  private static final int WORKERS = Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8);

  /**
   * Jobs that are due at once share a snapshot and a commit, and so do not race for the same room.
   */
  private static final int TOGETHER = 32;

  /** Catches a job whose notification was lost. */
  private static final Duration SLOW_POLL = Duration.ofSeconds(2);

  /** Keeps a job that cannot be evaluated from starving the others. */
  private static final Duration PAUSE_AFTER_FAULT = Duration.ofSeconds(10);

  // An evaluation reads all of a job's allocations, and each of those can cause one. So while jobs
  // queue up, one of more than a few rests in between, and its triggers gather.
  private static final int FEW = 20;
  private static final Duration REST_FOR_EACH = Duration.ofMillis(10);
  private static final int MOST_COUNTED = 100;

  private static final Duration PAUSE_ON_HOLD = Duration.ofSeconds(1);

  private final EvaluationQueue queue;
  private final Decisions decisions;
  private final Clock clock;
  private final List<Loop> workers;

  EvaluationWorkers(
      EvaluationQueue queue, Decisions decisions, Clock clock, Notifications notifications) {
    this.queue = queue;
    this.decisions = decisions;
    this.clock = clock;
    List<Loop> loops =
        IntStream.range(0, WORKERS).mapToObj(n -> new Loop("evaluation-" + n, this::work)).toList();
    this.workers = loops;
    notifications.subscribe(EvaluationQueue.CHANNEL, _ -> loops.forEach(Loop::wake));
  }

  private Duration work() {
    Instant now = clock.instant();
    Deque<EvaluationQueue.Lease> leases = new ArrayDeque<>(queue.take(now, TOGETHER));
    if (!leases.isEmpty()) {
      try {
        Iterator<Outcome> outcomes = together(List.copyOf(leases)).iterator();
        for (; !leases.isEmpty(); leases.remove()) {
          Next next = outcomes.hasNext() ? after(outcomes.next()) : alone(leases.element());
          queue.release(leases.element(), next.due(), next.rested());
        }
        return Duration.ZERO;
      } catch (OnHoldException _) {
        leases.forEach(lease -> queue.release(lease, now));
        return PAUSE_ON_HOLD;
      }
    }
    return queue
        .nextDue(now)
        .map(due -> Duration.between(clock.instant(), due))
        .filter(wait -> wait.compareTo(SLOW_POLL) < 0)
        .orElse(SLOW_POLL);
  }

  /** When a job is next due, if ever, and before when it is not taken even so. */
  private record Next(@Nullable Instant due, @Nullable Instant rested) {}

  /** The outcomes of as many of the first as went well. The others are then tried alone. */
  private List<Outcome> together(List<EvaluationQueue.Lease> leases) {
    if (leases.size() == 1) {
      return List.of();
    }
    Map<JobKey, Trigger> triggers =
        leases.stream()
            .collect(Collectors.toMap(EvaluationQueue.Lease::job, EvaluationQueue.Lease::trigger));
    try {
      return decisions.takeTogether(
          Caller.SERVER,
          leases.stream().map(EvaluationQueue.Lease::job).toList(),
          snapshot -> evaluate(snapshot, Objects.requireNonNull(triggers.get(snapshot.key()))));
    } catch (RuntimeException e) {
      if (e instanceof OnHoldException || DatabaseOutage.caused(e)) {
        throw e;
      }
      return List.of();
    }
  }

  private static Decision evaluate(JobSnapshot snapshot, Trigger trigger) {
    snapshot.existingJob();
    return Decision.triggered(snapshot.decide(new Command.Evaluate(false)), trigger);
  }

  private Next after(Outcome outcome) {
    long beyondFew =
        Math.min(
            outcome.state().allocations().stream().filter(Allocation::live).count() - FEW,
            MOST_COUNTED);
    return new Next(
        outcome.wakeUp(),
        beyondFew <= 0 ? null : clock.instant().plus(REST_FOR_EACH.multipliedBy(beyondFew)));
  }

  private Next alone(EvaluationQueue.Lease lease) {
    try {
      return new Next(
          decisions
              .take(Caller.SERVER, lease.job(), snapshot -> evaluate(snapshot, lease.trigger()))
              .outcome()
              .wakeUp(),
          null);
    } catch (Refusal refusal) {
      if (refusal.kind() == Refusal.Kind.NOT_FOUND) {
        // Its queue row went with it. If the job is made anew meanwhile, it must stay due.
        return new Next(clock.instant(), null);
      }
      // Such as a finished job whose namespace is gone. Asking again would get the same answer.
      log.info("Job {} stays as it is: {}", lease.job(), refusal.getMessage());
      return new Next(null, null);
    } catch (RuntimeException e) {
      if (DatabaseOutage.caused(e)) {
        throw e;
      }
      log.error("Could not evaluate job {}, and will try again", lease.job(), e);
      return new Next(clock.instant().plus(PAUSE_AFTER_FAULT), null);
    }
  }

  @Override
  public List<Loop> loops() {
    return workers;
  }
}

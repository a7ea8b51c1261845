package dev.steppe.agent.probe;

import dev.steppe.agent.driver.ExecResult;
import dev.steppe.agent.driver.StartException;
import dev.steppe.agent.host.LocalConsulAgent;
import dev.steppe.agent.supervision.FailingStreak;
import dev.steppe.core.cluster.Report.ProbeResult;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.core.service.CheckInstance;
import dev.steppe.core.service.CheckTarget;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.util.backoff.BackOffExecution;
import org.springframework.util.backoff.ExponentialBackOff;

/**
 * Probes one definition of one check: at once, often until it first passes, then on its interval.
 */
final class CheckWatcher {
  private static final long FIRST_RETRY_MILLIS = 50;
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(1);
  private static final Duration LONGEST_OUTPUT_GAP = Duration.ofMinutes(5);
  private static final int MAX_REPORTED_CHARS = 512;

  private final CheckInstance check;
  private final Probes.Owner owner;
  private final @Nullable LocalConsulAgent ttlHolder;
  private final Clock clock;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile @Nullable ProbeResult result;
  private FailingStreak streak;
  private Instant recordedAt;

  /** {@code ttlHolder} is the Consul agent that must hear of each result, if one must. */
  CheckWatcher(
      CheckInstance check,
      @Nullable ProbeResult known,
      Probes.Owner owner,
      @Nullable LocalConsulAgent ttlHolder,
      Clock clock) {
    this.check = check;
    this.result = known;
    this.owner = owner;
    this.ttlHolder = ttlHolder;
    this.clock = clock;
    this.recordedAt = clock.instant();
    this.streak = FailingStreak.none(recordedAt);
  }

  CheckInstance check() {
    return check;
  }

  Optional<ProbeResult> result() {
    return Optional.ofNullable(result);
  }

  void stop() {
    stopped.countDown();
  }

  /** Returns once it has been stopped. */
  void run() throws InterruptedException {
    // A script costs a process, so it is never retried faster than once a second.
    boolean script = check.target() instanceof CheckTarget.Script;
    var backOff =
        new ExponentialBackOff(script ? LONGEST_RETRY.toMillis() : FIRST_RETRY_MILLIS, 1.5);
    backOff.setMaxInterval(LONGEST_RETRY.toMillis());
    BackOffExecution retry = backOff.start();
    boolean hasPassed = false;
    while (!isStopped()) {
      ProbeOutcome outcome = probe();
      if (isStopped()) {
        return;
      }
      record(outcome);
      hasPassed |= outcome.verdict() == Verdict.PASSING;
      Duration early = Duration.ofMillis(retry.nextBackOff());
      pause(
          outcome,
          hasPassed ? check.interval() : Collections.min(List.of(check.interval(), early)));
    }
  }

  private ProbeOutcome probe() throws InterruptedException {
    return check.target() instanceof CheckTarget.Script script
        ? runScript(script)
        : NetworkProbe.run(check.target(), check.timeout());
  }

  private ProbeOutcome runScript(CheckTarget.Script script) throws InterruptedException {
    try {
      return owner
          .exec(script, check.timeout())
          .map(CheckWatcher::verdictOf)
          .orElseGet(() -> ProbeOutcome.timedOut(check.timeout()));
    } catch (StartException | RuntimeException e) {
      return ProbeOutcome.critical(String.valueOf(e.getMessage()));
    }
  }

  private static ProbeOutcome verdictOf(ExecResult completion) {
    Verdict verdict =
        switch (completion.exitCode()) {
          case 0 -> Verdict.PASSING;
          case 1 -> Verdict.WARNING;
          default -> Verdict.CRITICAL;
        };
    return new ProbeOutcome(verdict, completion.output());
  }

  private void record(ProbeOutcome outcome) {
    Instant now = clock.instant();
    ProbeResult last = result;
    String whole = owner.conceal(outcome.output());
    String output = whole.substring(0, Math.min(whole.length(), MAX_REPORTED_CHARS));
    if (last == null || last.verdict() != outcome.verdict()) {
      report(outcome.verdict(), output, now);
    } else if (isNewFailure(last, output, now)) {
      report(last.verdict(), output, last.since());
    }
    streak = streak.after(check, outcome.verdict(), now);
    CheckInstance.Restart restart = check.restart();
    if (restart != null && streak.callsForRestart(check, now)) {
      streak = FailingStreak.none(now);
      owner.keepsFailing(check, output, restart.task());
    }
  }

  private void report(Verdict verdict, String output, Instant since) {
    result = new ProbeResult(check.definitionHash(), verdict, output, since);
    recordedAt = clock.instant();
    owner.verdictsChanged();
  }

  /**
   * Output may differ at every probe, and each report is a write to the database. So only a
   * failure's is news, at gaps that double.
   */
  private boolean isNewFailure(ProbeResult last, String output, Instant now) {
    Duration gap =
        Collections.min(List.of(Duration.between(last.since(), recordedAt), LONGEST_OUTPUT_GAP));
    return last.verdict() != Verdict.PASSING
        && !last.output().equals(output)
        && !now.isBefore(recordedAt.plus(gap));
  }

  /**
   * Waits for the next probe. Consul may not hold the check yet, so it is told until it listens.
   */
  private void pause(ProbeOutcome outcome, Duration wait) throws InterruptedException {
    Duration left = wait;
    while (ttlHolder != null
        && left.isPositive()
        && !isStopped()
        && !ttlHolder.updateCheck(check.id(), outcome.verdict(), outcome.output())) {
      sleep(Collections.min(List.of(left, LONGEST_RETRY)));
      left = left.minus(LONGEST_RETRY);
    }
    sleep(left);
  }

  private void sleep(Duration time) throws InterruptedException {
    boolean _ = stopped.await(time.toMillis(), TimeUnit.MILLISECONDS);
  }

  private boolean isStopped() {
    return stopped.getCount() == 0;
  }
}

package dev.steppe.core.problem;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Health;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Problem;
import dev.steppe.core.cluster.Problem.Kind;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.core.problem.TaskHistory.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What is wrong with one allocation, by what its node and service discovery last said. */
public record InstanceProblems(Allocation allocation) {
  /** A task that has stayed up this long is no longer in a crash loop. */
  static final Duration RECOVERY = Duration.ofMinutes(10);

  /** The checks of an instance that has just started are expected to fail for a while. */
  static final Duration WARM_UP = Duration.ofSeconds(30);

  /** The evidence for a verdict of unhealthy. There is always some. */
  public List<Problem> diagnose() {
    if (allocation.report().timedOut()) {
      return List.of(problem(Kind.FAILED, "", "It ran for longer than max_run_duration."));
    }
    Instant since =
        allocation.report().status().ended() ? Instant.EPOCH : allocation.intent().health().since();
    List<Problem> found = new ArrayList<>();
    allocation
        .report()
        .tasks()
        .forEach((name, task) -> {
          var history = new TaskHistory(task);
          lastFailure(history)
              .filter(last ->
                  task.failed() || task.phase() == Phase.PENDING || !last.at().isBefore(since))
              .filter(_ -> task.failed() || allocation.report().status() != Report.Status.FAILED)
              .ifPresent(last -> found.add(failure(Kind.FAILED, name, last)));
          if (task.phase() != Phase.RUNNING) {
            found.addAll(lacks(name, task));
          }
        });
    found.addAll(checks());
    found.addAll(consulErrors());
    return found.isEmpty() ? List.of(unproven()) : found;
  }

  /** What is wrong with it now. */
  List<Problem> present(Instant now) {
    if (!allocation.holdsSlot()) {
      return List.of();
    }
    if (!allocation.live()) {
      return afterFailure(now).stream().toList();
    }
    if (allocation.intent().presence() != Intent.Presence.PRESENT) {
      return List.of(problem(Kind.NODE_DOWN, "", "Its node does not answer."));
    }
    List<Problem> found = new ArrayList<>();
    allocation
        .report()
        .tasks()
        .forEach((name, task) -> {
          // Most tasks have had nothing but a plain start, and every page looks at them all.
          if (task.events().stream().anyMatch(event -> !event.details().isEmpty())) {
            crashing(name, task, new TaskHistory(task), now).ifPresent(found::add);
            found.addAll(lacks(name, task));
          }
        });
    if (found.isEmpty()) {
      replacesFailures(now).ifPresent(found::add);
    }
    Health health = allocation.intent().health();
    if (health.verdict() != Health.Verdict.PENDING
        || health.cause() == Health.Cause.RELAPSED
        || !now.isBefore(health.since().plus(WARM_UP))) {
      found.addAll(checks());
    }
    found.addAll(consulErrors());
    if (found.isEmpty() && health.verdict() == Health.Verdict.UNHEALTHY) {
      found.add(unproven());
    }
    return found;
  }

  private Optional<Problem> afterFailure(Instant now) {
    if (allocation.report().timedOut()) {
      return diagnose().stream().findFirst();
    }
    Intent.Vacancy vacancy = allocation.intent().vacancy();
    boolean failed =
        vacancy == null
            ? allocation.report().status() == Report.Status.FAILED
            : vacancy.reason().kind() == Reason.Kind.FAILED;
    if (!failed) {
      return Optional.empty();
    }
    Problem first = diagnose().getFirst();
    if (vacancy != null && vacancy.refillAt() == null) {
      return Optional.of(first.as(Kind.FAILED, "It has failed, and will not be replaced."));
    }
    return Optional.of(
        first.as(
            recentAttempts(now).isEmpty() ? Kind.FAILED : Kind.CRASH_LOOP,
            "It has failed, and waits to be replaced."));
  }

  /** One failure counts until the task runs again, and more until it has run for long. */
  private Optional<Problem> crashing(
      String name, TaskState task, TaskHistory history, Instant now) {
    Failure last = lastFailure(history).orElse(null);
    Instant startedAt = task.startedAt();
    if (last == null || task.phase() == Phase.DEAD) {
      return Optional.empty();
    }
    boolean down = startedAt == null || !startedAt.isAfter(last.at());
    boolean lately = down || now.isBefore(last.at().plus(RECOVERY));
    Instant window = last.at().minus(RECOVERY);
    long failures =
        history.failures().stream().filter(each -> each.at().isAfter(window)).count()
            + recentAttempts(now).size();
    if (lately && failures > 1) {
      return Optional.of(
          failure(Kind.CRASH_LOOP, name, last).as(Kind.CRASH_LOOP, "It keeps failing."));
    }
    return Optional.of(failure(Kind.FAILED, name, last)).filter(_ -> down);
  }

  /** A crash loop can also run from one allocation to the next. */
  private Optional<Problem> replacesFailures(Instant now) {
    List<Intent.Attempt> attempts = recentAttempts(now);
    return attempts.size() < 2
        ? Optional.empty()
        : Optional.of(
            problem(
                Kind.CRASH_LOOP,
                "",
                ("The instances before it kept failing. " + attempts.getLast().cause()).strip()));
  }

  private List<Intent.Attempt> recentAttempts(Instant now) {
    return allocation.intent().reschedules().stream()
        .filter(attempt -> now.isBefore(attempt.at().plus(RECOVERY)))
        .toList();
  }

  private List<Problem> lacks(String name, TaskState task) {
    boolean runs = task.phase() == Phase.RUNNING;
    return task.lacks().values().stream()
        .filter(_ -> runs || task.phase() == Phase.PENDING)
        .map(what ->
            problem(
                runs ? Kind.STALE_TEMPLATE : Kind.BLOCKED,
                name,
                "Task \"%s\" %s: %s"
                    .formatted(name, runs ? "runs on" : "waits", Problem.sentence(what))))
        .toList();
  }

  private List<Problem> checks() {
    return allocation.services().failing().stream()
        .map(check ->
            problem(
                Kind.CHECK,
                check.task(),
                Problem.sentence(
                    "Check \"%s\" of service \"%s\" is %s%s"
                        .formatted(
                            check.name(),
                            check.service(),
                            check.status().name().toLowerCase(Locale.ROOT),
                            check.output().isBlank() ? "" : ": " + check.output()))))
        .toList();
  }

  private List<Problem> consulErrors() {
    return allocation.services().errors().stream()
        .map(error -> problem(Kind.CONSUL, "", Problem.sentence(error)))
        .toList();
  }

  /** When nothing is seen to fail, what it had yet to do. */
  private Problem unproven() {
    Report report = allocation.report();
    if (report.tasks().isEmpty()) {
      return problem(
          Kind.UNHEALTHY,
          "",
          Problem.sentence(allocation.describeWait().orElse("Its node has not begun to run it")));
    }
    if (report.status().ended()) {
      return problem(Kind.FAILED, "", "Its tasks have ended, though nobody asked them to.");
    }
    // One that waits for another task has only been received.
    return report.tasks().entrySet().stream()
        .filter(
            task -> task.getValue().phase() == Phase.PENDING && !task.getValue().events().isEmpty())
        .max(Comparator.comparingInt(task -> task.getValue().events().size()))
        .map(task ->
            problem(
                Kind.BLOCKED,
                task.getKey(),
                "Task \"%s\" has not started. Its last event: %s"
                    .formatted(
                        task.getKey(),
                        Problem.sentence(task.getValue().events().getLast().message()))))
        .orElseGet(() ->
            problem(
                Kind.UNHEALTHY,
                "",
                "Its tasks run, but it has not been healthy for min_healthy_time without a break."));
  }

  private static Optional<Failure> lastFailure(TaskHistory history) {
    return history.failures().reversed().stream().findFirst();
  }

  private Problem failure(Kind kind, String task, Failure failure) {
    return problem(kind, task, "Task \"%s\" %s".formatted(task, failure.how()))
        .withOutput(failure.output());
  }

  private Problem problem(Kind kind, String task, String cause) {
    return Problem.ofTask(kind, allocation, task, cause);
  }
}

package dev.steppe.agent.supervision;

import dev.steppe.agent.supervision.Supervision.Conditions;
import dev.steppe.agent.supervision.Supervision.Order;
import dev.steppe.agent.supervision.TaskProgress.Stage;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.Intent;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TestJobs;
import dev.steppe.jobspec.read.JobReader;
import dev.steppe.wire.protocol.Assignment;
import dev.steppe.wire.protocol.JobRef;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One allocation under supervision, with a clock and processes that the test moves by hand. */
final class SupervisedAllocation {
  static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  /** Each as "SECONDS KIND TASK". */
  final List<String> orders = new ArrayList<>();

  Progress progress;
  Instant now = START;
  Conditions conditions = new Conditions(true, false, true);

  private final String type;
  private Job job;
  private Assignment assignment = assignment(new Grant(Map.of(), 0, List.of()));
  private Instant wakeAt;

  SupervisedAllocation(String type, String group) {
    this.type = type;
    this.job = read(group);
    this.progress = Progress.received(job.groups().getFirst(), now);
  }

  static SupervisedAllocation service(String group) {
    return new SupervisedAllocation("service", group).step();
  }

  static SupervisedAllocation batch(String group) {
    return new SupervisedAllocation("batch", group).step();
  }

  static Assignment assignment(Grant grant) {
    UUID id = UUID.fromString("0a1b2c3d-0000-4000-8000-000000000000");
    return new Assignment(
        id,
        new JobRef(id, 0),
        "g",
        2,
        START,
        Intent.Role.REGULAR,
        grant,
        false,
        false,
        List.of(),
        List.of(),
        0,
        null,
        null,
        false);
  }

  /** A semicolon stands for a new line, as in {@link TestJobs}. */
  static String task(String name, String body) {
    return "task '%s' {;%s;%s;};".formatted(name, TestJobs.RUNNABLE, body);
  }

  static String hook(String name, String hook, boolean sidecar) {
    return task(name, "lifecycle {; hook = '%s'; sidecar = %s; }".formatted(hook, sidecar));
  }

  /** Decides until nothing more follows. A process that is ordered to start does so at once. */
  SupervisedAllocation step() {
    Supervision.Step step = Supervision.next(progress, assignment, job, conditions, now);
    progress = step.progress();
    wakeAt = step.wakeAt();
    for (Order order : step.orders()) {
      orders.add(
          Duration.between(START, now).toSeconds() + " " + order.kind() + " " + order.task());
      if (order.kind() == Order.Kind.START) {
        progress = progress.started(order.task(), now);
      }
    }
    return step.orders().isEmpty() ? this : step();
  }

  /** Decides only when supervision asked to be woken, so a missed wake-up shows. */
  SupervisedAllocation pass(long seconds) {
    Instant until = now.plusSeconds(seconds);
    while (wakeAt != null && !wakeAt.isAfter(until)) {
      now = wakeAt;
      step();
    }
    now = until;
    return this;
  }

  SupervisedAllocation exit(String task, int code) {
    return end(task, new Exit.Code(code, 0));
  }

  SupervisedAllocation end(String task, Exit exit) {
    progress = progress.ended(job, spec(task), exit, "", now);
    return step();
  }

  SupervisedAllocation restart(String... tasks) {
    for (String task : tasks) {
      progress = progress.restartRequested(spec(task), now);
    }
    return step();
  }

  SupervisedAllocation under(Conditions next) {
    conditions = next;
    return step();
  }

  SupervisedAllocation update(String group) {
    job = read(group);
    return step();
  }

  <V> SupervisedAllocation assign(Copy.Accessor<Assignment, V> field, V value) {
    assignment = Copy.with(assignment, field, value);
    return step();
  }

  SupervisedAllocation stop() {
    return assign(Assignment::stop, true);
  }

  Stage stage(String task) {
    return progress.task(task).stage();
  }

  private Task spec(String task) {
    return job.groups().getFirst().task(task).orElseThrow();
  }

  private Job read(String group) {
    String text = "job 'j' {; type = '%s'; group 'g' {;%s;};};".formatted(type, group);
    return JobReader.read(text.replace(';', '\n').replace('\'', '"'));
  }
}

package dev.steppe.core.simulation;

import static java.util.Objects.requireNonNull;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.ServiceHealth;
import dev.steppe.core.cluster.TaskState;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Plays every node's agent, and Consul: starts and stops tasks, and says how they are. */
public final class Agents {

  public static final String SOURCE = "key \"app/config\"";

  /** Images and configuration values that exit with an error as soon as they start. */
  private final Set<String> crashing = new HashSet<>();

  /** Images, configuration values and check paths whose checks fail. */
  private final Set<String> sick = new HashSet<>();

  private final Map<String, String> values = new HashMap<>();
  private final Map<UUID, String> rendered = new HashMap<>();
  private final Map<UUID, Instant> expiries = new HashMap<>();
  private final Map<UUID, String> noticed = new HashMap<>();

  private final Set<UUID> sickAllocations = new HashSet<>();
  private final Map<UUID, Instant> dueAt = new HashMap<>();
  private Function<Allocation, Duration> startDelay = _ -> Duration.ZERO;
  private Function<Allocation, Duration> exitDelay = _ -> Duration.ZERO;
  private @Nullable Instant nextDue;

  public void crash(String image) {
    crashing.add(image);
  }

  public void failChecksOf(String imageOrCheckPath) {
    sick.add(imageOrCheckPath);
  }

  public void failChecksOf(UUID allocation) {
    sickAllocations.add(allocation);
  }

  /** From now on everything starts and passes its checks. */
  public void mendAll() {
    crashing.clear();
    sick.clear();
    sickAllocations.clear();
  }

  /** How long an allocation takes to start, or to apply a new version; asked once for each. */
  public void takeToStart(Function<Allocation, Duration> delay) {
    startDelay = delay;
  }

  /** How long an allocation takes to exit once it is told to; asked once for each. */
  public void takeToExit(Function<Allocation, Duration> delay) {
    exitDelay = delay;
  }

  /** The next moment at which one of the allocations seen since the last call has news. */
  @Nullable Instant takeNextDue() {
    Instant due = nextDue;
    nextDue = null;
    return due;
  }

  /** The allocation, which has not ended, with what its node would report now. */
  Allocation tend(Allocation allocation, TaskGroup group, Predicate<UUID> hasExited, Instant now) {
    Intent intent = allocation.intent();
    boolean started = allocation.report().status() == Report.Status.RUNNING;
    if (!started && !intent.startAfter().stream().allMatch(hasExited) && allocation.live()) {
      return allocation;
    }
    if (allocation.report().appliedVersion() != intent.version()) {
      if (!isDue(allocation, startDelay, now)) {
        return allocation;
      }
      if (!started) {
        String value = values.getOrDefault(allocation.job().id(), "");
        rendered.put(allocation.id(), value);
        noticed.put(allocation.id(), value);
      }
      if (crashing.contains(JobSpec.imageOf(group)) || crashing.contains(valueOf(allocation))) {
        return ended(allocation, Report.Status.FAILED, now);
      }
      allocation = running(allocation, group, now);
    }
    if (allocation.owesRestart()) {
      return isDue(allocation, exitDelay, now) ? restarted(allocation, group, now) : allocation;
    }
    return probed(noticingChange(allocation), group, now);
  }

  /** Changes what the templates of a job's tasks read. Those that start from now on get it. */
  public void configure(String job, String value) {
    values.put(job, value);
  }

  /** What the allocation was started with stops working then, once it has a successor. */
  public void expire(Allocation allocation, Instant at) {
    expiries.put(allocation.id(), at);
  }

  public String valueOf(Allocation allocation) {
    return rendered.getOrDefault(allocation.id(), "");
  }

  private Allocation noticingChange(Allocation allocation) {
    String value = values.getOrDefault(allocation.job().id(), "");
    String before = noticed.put(allocation.id(), value);
    if (before == null || before.equals(value)) {
      return allocation;
    }
    Report report = allocation.report();
    return allocation.withReport(
        report.withRestarts(
            new Report.Restarts(
                report.restarts().begun(),
                report.restarts().changes() + 1,
                value.equals(valueOf(allocation)) ? List.of() : List.of(SOURCE),
                expiries.get(allocation.id()))));
  }

  private Allocation restarted(Allocation allocation, TaskGroup group, Instant now) {
    Report last = allocation.report();
    var restarts =
        new Report.Restarts(
            requireNonNull(allocation.intent().upkeep().restart()).number(),
            last.restarts().changes(),
            List.of());
    Allocation blank =
        allocation
            .withReport(
                new Report(last.sequence(), Report.Status.PENDING, -1, Map.of(), Map.of())
                    .withRestarts(restarts))
            .withServices(ServiceHealth.NONE);
    return tend(blank, group, _ -> true, now);
  }

  /** The allocation, which was told to stop, once it has done so. */
  Allocation stop(Allocation allocation, Instant now) {
    boolean started = allocation.report().status() == Report.Status.RUNNING;
    return !started || isDue(allocation, exitDelay, now)
        ? ended(allocation, Report.Status.COMPLETE, now)
        : allocation;
  }

  static Allocation ended(Allocation allocation, Report.Status status, Instant now) {
    Report last = allocation.report();
    boolean failed = status == Report.Status.FAILED;
    var task = new TaskState(TaskState.Phase.DEAD, failed, 0, null, now, null, List.of());
    var report =
        new Report(
            last.sequence() + 1, status, last.appliedVersion(), Map.of("app", task), Map.of());
    return allocation.withReport(report).withServices(ServiceHealth.NONE);
  }

  private boolean isDue(Allocation allocation, Function<Allocation, Duration> delay, Instant now) {
    Instant due = dueAt.computeIfAbsent(allocation.id(), _ -> now.plus(delay.apply(allocation)));
    if (due.isAfter(now)) {
      nextDue = nextDue == null || due.isBefore(nextDue) ? due : nextDue;
      return false;
    }
    dueAt.remove(allocation.id());
    return true;
  }

  private static Allocation running(Allocation allocation, TaskGroup group, Instant now) {
    Report last = allocation.report();
    Map<String, TaskState> tasks = new HashMap<>(last.tasks());
    for (Task task : group.tasks()) {
      tasks.putIfAbsent(
          task.name(),
          new TaskState(TaskState.Phase.RUNNING, false, 0, now, null, null, List.of()));
    }
    long version = allocation.intent().version();
    return allocation.withReport(
        new Report(last.sequence() + 1, Report.Status.RUNNING, version, tasks, Map.of())
            .withRestarts(last.restarts()));
  }

  private Allocation probed(Allocation allocation, TaskGroup group, Instant now) {
    ServiceHealth last = allocation.services();
    boolean passes = passes(allocation, group);
    long version = allocation.intent().version();
    boolean asCanary =
        allocation.intent().role() == Intent.Role.CANARY
            && group.services().stream().anyMatch(service -> !service.canaryTags().isEmpty());
    if (last.version() == version
        && passes == (last.passingSince() != null)
        && last.asCanary() == asCanary) {
      return allocation;
    }
    Instant since = !passes ? null : Objects.requireNonNullElse(last.passingSince(), now);
    return allocation.withServices(
        new ServiceHealth(version, since, List.of(""), List.of(), !passes, asCanary, List.of()));
  }

  private boolean passes(Allocation allocation, TaskGroup group) {
    return !sickAllocations.contains(allocation.id())
        && !sick.contains(JobSpec.imageOf(group))
        && !sick.contains(valueOf(allocation))
        && group.services().stream()
            .flatMap(service -> service.checks().stream())
            .noneMatch(check -> sick.contains(check.path()));
  }
}

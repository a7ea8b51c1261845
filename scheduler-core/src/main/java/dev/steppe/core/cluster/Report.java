package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a node last said about an allocation.
 *
 * @param sequence grows with each report, so that a late one never replaces a newer one
 * @param appliedVersion the job version that the node runs the allocation at, or -1 before any
 * @param checks the results of the node's own probes, by check ID
 * @param addresses by task, the IP address of each that runs in a network other than the node's
 * @param variables by task, the values that its services refer to and that only the node knows
 */
public record Report(
    long sequence,
    Status status,
    long appliedVersion,
    Map<String, TaskState> tasks,
    Map<String, ProbeResult> checks,
    Map<String, String> addresses,
    Restarts restarts,
    Map<String, Map<String, String>> variables) {

  public static final Report NONE = new Report(0, Status.PENDING, -1, Map.of(), Map.of());

  public enum Status {
    PENDING,
    RUNNING,
    COMPLETE,
    FAILED;

    /** Whether every process has exited for good. */
    public boolean ended() {
      return this == COMPLETE || this == FAILED;
    }
  }

  /**
   * The node's side of restarts in turns.
   *
   * @param begun the number of the last {@link Upkeep.RestartOrder} that it has begun
   * @param changes grows whenever a template's result changes and needs a restart, or changes back
   * @param sources the names of what has changed, never its content; empty if no task needs a
   *     restart
   * @param deadline when a secret that a waiting task runs with expires, and the node goes ahead
   */
  public record Restarts(
      long begun, long changes, List<String> sources, @Nullable Instant deadline) {
    public static final Restarts NONE = new Restarts(0, 0, List.of());

    public Restarts {
      sources = sources.stream().distinct().sorted().toList();
    }

    public Restarts(long begun, long changes, List<String> sources) {
      this(begun, changes, sources, null);
    }
  }

  /** The outcome of probing one definition of a check, unchanged {@code since} then. */
  public record ProbeResult(String definitionHash, Verdict verdict, String output, Instant since) {}

  public enum Verdict {
    PASSING,
    WARNING,
    CRITICAL
  }

  public Report {
    tasks = Copy.sorted(tasks);
    checks = Copy.sorted(checks);
    addresses = Copy.sorted(Objects.requireNonNullElse(addresses, Map.of()));
    restarts = Objects.requireNonNullElse(restarts, Restarts.NONE);
    variables = Copy.sorted(Objects.requireNonNullElse(variables, Map.of()));
  }

  /** A report on tasks that all run in the node's network. */
  public Report(
      long sequence,
      Status status,
      long appliedVersion,
      Map<String, TaskState> tasks,
      Map<String, ProbeResult> checks) {
    this(sequence, status, appliedVersion, tasks, checks, Map.of(), Restarts.NONE, Map.of());
  }

  public Report withRestarts(Restarts restarts) {
    return new Report(
        sequence, status, appliedVersion, tasks, checks, addresses, restarts, variables);
  }

  /** Whether its node stopped it for {@code max_run_duration}. It then ends as complete. */
  public boolean timedOut() {
    return tasks.values().stream()
        .flatMap(task -> task.events().stream())
        .anyMatch(event -> event.type().equals(TaskState.TIMED_OUT));
  }

  /** Whether it failed, or was cut short before its work was done. */
  public boolean fellShort() {
    return status == Status.FAILED || timedOut();
  }
}

package dev.steppe.core.cluster;

import dev.steppe.jobspec.job.Copy;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

/**
 * What a node last said about an allocation.
 *
 * @param sequence grows with each report, so that a late one never replaces a newer one
 * @param appliedVersion the job version that the node runs the allocation at, or -1 before any
 * @param checks the results of the node's own probes, by check ID
 * @param addresses by task, the IP address of each that runs in a network other than the node's
 */
public record Report(
    long sequence,
    Status status,
    long appliedVersion,
    Map<String, TaskState> tasks,
    Map<String, ProbeResult> checks,
    Map<String, String> addresses) {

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
  }

  /** A report on tasks that all run in the node's network. */
  public Report(
      long sequence,
      Status status,
      long appliedVersion,
      Map<String, TaskState> tasks,
      Map<String, ProbeResult> checks) {
    this(sequence, status, appliedVersion, tasks, checks, Map.of());
  }
}

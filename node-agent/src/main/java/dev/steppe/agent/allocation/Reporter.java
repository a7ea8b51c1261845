package dev.steppe.agent.allocation;

import dev.steppe.agent.supervision.Progress;
import dev.steppe.core.cluster.Report;
import dev.steppe.wire.protocol.Assignment;
import java.util.HashMap;
import java.util.Map;

/** Makes and numbers one allocation's reports. Its runner's lock guards it. */
final class Reporter {
  private final Map<String, String> addresses;
  private final Map<String, Map<String, String>> variables;

  Reporter(Report last) {
    addresses = new HashMap<>(last.addresses());
    variables = new HashMap<>(last.variables());
  }

  void foundAddress(String task, String address) {
    addresses.put(task, address);
  }

  void foundVariables(String task, Map<String, String> values) {
    variables.compute(task, (_, _) -> values.isEmpty() ? null : values);
  }

  /** The last one, unless there is news or the servers hold a higher number. */
  Report next(
      Report last,
      Progress progress,
      Assignment assignment,
      Map<String, Report.ProbeResult> checks) {
    boolean unchanged = report(last.sequence(), progress, assignment, checks).equals(last);
    long held = assignment.reportedSequence();
    return unchanged && last.sequence() >= held
        ? last
        : report(Math.max(last.sequence(), held) + 1, progress, assignment, checks);
  }

  Report report(
      long sequence,
      Progress progress,
      Assignment assignment,
      Map<String, Report.ProbeResult> checks) {
    return new Report(
        sequence,
        progress.status(),
        assignment.job().version(),
        progress.states(),
        checks,
        addresses,
        progress.restarts().report(),
        variables);
  }
}

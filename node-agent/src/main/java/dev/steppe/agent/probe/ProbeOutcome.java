package dev.steppe.agent.probe;

import dev.steppe.core.cluster.Report.Verdict;
import java.time.Duration;

/** What one probe found. */
record ProbeOutcome(Verdict verdict, String output) {
  static ProbeOutcome critical(String output) {
    return new ProbeOutcome(Verdict.CRITICAL, output);
  }

  static ProbeOutcome timedOut(Duration timeout) {
    return critical("Timed out after %d ms".formatted(timeout.toMillis()));
  }
}

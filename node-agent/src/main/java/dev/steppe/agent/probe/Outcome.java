package dev.steppe.agent.probe;

import dev.steppe.core.cluster.Report.Verdict;
import java.time.Duration;

/** What one probe found. */
record Outcome(Verdict verdict, String output) {
  static Outcome critical(String output) {
    return new Outcome(Verdict.CRITICAL, output);
  }

  static Outcome timedOut(Duration timeout) {
    return critical("Timed out after %d ms".formatted(timeout.toMillis()));
  }
}

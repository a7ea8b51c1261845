package dev.steppe.core.cluster;

import java.time.Instant;
import java.util.List;

/**
 * What was wrong with an allocation when it was last found unhealthy or failed. It outlasts a
 * revert, and the checks and events that it was made from.
 *
 * @param version the job version that it ran then
 */
public record Diagnosis(Instant at, long version, List<Problem> problems) {
  public Diagnosis {
    problems = List.copyOf(problems);
  }
}

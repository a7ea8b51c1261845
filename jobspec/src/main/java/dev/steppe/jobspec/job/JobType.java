package dev.steppe.jobspec.job;

import java.util.Locale;

/** How a job is scheduled. */
public enum JobType {
  SERVICE,
  BATCH,
  SYSTEM,
  SYSBATCH;

  /** Whether the job's tasks are meant to finish. */
  public boolean runsToCompletion() {
    return this == BATCH || this == SYSBATCH;
  }

  /** Whether the job runs on every node that qualifies, rather than a number of times. */
  public boolean runsOnEveryNode() {
    return this == SYSTEM || this == SYSBATCH;
  }

  /** The name that job files and the API use. */
  public String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }
}

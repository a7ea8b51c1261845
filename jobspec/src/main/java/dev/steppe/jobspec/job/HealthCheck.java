package dev.steppe.jobspec.job;

/** What makes a new allocation healthy. */
public enum HealthCheck {
  /** Its tasks run and its checks pass. */
  CHECKS,
  /** Its tasks run. */
  TASK_STATES,
  /** An operator says so. */
  MANUAL
}

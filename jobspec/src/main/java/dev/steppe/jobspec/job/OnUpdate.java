package dev.steppe.jobspec.job;

/** How a check counts towards a deployment's health. */
public enum OnUpdate {
  /** The check must pass. */
  REQUIRE_HEALTHY,
  /** A warning is good enough. */
  IGNORE_WARNINGS,
  /** Any status is good enough. */
  IGNORE
}

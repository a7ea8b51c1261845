package dev.steppe.jobspec.job;

/** Runs a task before or after its group's main tasks. */
public record Lifecycle(
    @Field(required = true, doc = "When the task starts.") Hook hook,
    @Field(doc = "Keeps it running for as long as the main tasks.") boolean sidecar) {

  /** When a task starts, relative to the main tasks. */
  public enum Hook {
    PRESTART,
    POSTSTART,
    POSTSTOP
  }
}

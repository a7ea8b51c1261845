package dev.steppe.api.evaluation;

/** Why a job was evaluated. */
public enum Trigger {
  JOB_REGISTER("job-register"),
  JOB_DEREGISTER("job-deregister"),
  JOB_SCALING("job-scaling"),
  PERIODIC_JOB("periodic-job"),
  DEPLOYMENT("deployment-watcher"),
  ALLOCATION_STOP("alloc-stop"),
  ALLOCATION_UPDATE("alloc-update"),
  NODE_UPDATE("node-update"),
  QUEUED_ALLOCATIONS("queued-allocs"),
  PREEMPTION("preemption"),
  TIMER("scheduled");

  private final String wireName;

  Trigger(String wireName) {
    this.wireName = wireName;
  }

  public String wireName() {
    return wireName;
  }
}

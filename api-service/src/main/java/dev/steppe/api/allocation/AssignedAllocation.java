package dev.steppe.api.allocation;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.Report;
import dev.steppe.jobspec.job.Job;

/** An allocation with the job version that it should run, and its node. */
public record AssignedAllocation(StoredAllocation stored, Stored<JobVersion> version, Node node) {

  public Allocation allocation() {
    return stored.allocation();
  }

  /** The job with its derived parts: what the allocation runs. */
  public Job job() {
    return version.value().expanded();
  }

  /** Whether it may have yet to fetch its predecessor's migrating disk. */
  public boolean awaitsDisk() {
    Allocation heir = allocation();
    return heir.live()
        && heir.report().status() == Report.Status.PENDING
        && job().group(heir.group()).orElseThrow().ephemeralDisk().migrate();
  }

  /** Whether its disk migrates, and none of its tasks has started on one. */
  public boolean lacksDisk() {
    Allocation heir = allocation();
    return heir.report().tasks().values().stream().allMatch(task -> task.startedAt() == null)
        && job().group(heir.group()).orElseThrow().ephemeralDisk().migrate();
  }
}

package dev.steppe.ui.plan;

import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.StoredJob;
import java.util.List;

/**
 * What others have done to a job since a page was opened: who made each version, and what differs.
 */
record Meanwhile(List<JobVersions.Outline> versions, List<ChangeGroup> changes) {
  private static final int VERSIONS_SHOWN = 10;

  static Meanwhile since(long seen, StoredJob job, JobVersions versions) {
    return new Meanwhile(
        versions.history(job, 0, VERSIONS_SHOWN).stream()
            .filter(version -> version.number() > seen)
            .toList(),
        versions
            .find(job.versionKey(seen))
            .map(before -> ChangeGroup.between(before.value().job(), job.job()))
            .orElse(List.of()));
  }
}

package dev.steppe.api.scheduling;

import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.store.Commit;
import dev.steppe.core.job.Job;
import dev.steppe.core.periodic.Launches;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Ties a child job's commit to its parent, so that each launch or dispatch happens once. */
@Component
class Lineage {
  /** Another server, or an earlier request, has already made this child. */
  static final class AlreadyLaunched extends RuntimeException {
    AlreadyLaunched() {
      super(null, null, false, false);
    }
  }

  private final JobWriter jobs;
  private final JobSummaries children;

  Lineage(JobWriter jobs, JobSummaries children) {
    this.jobs = jobs;
    this.children = children;
  }

  void admit(Commit commit, Decision decision) {
    boolean repeated =
        decision
            .extra(Decision.Once.class)
            .flatMap(once -> children.childWithToken(once.parent(), once.idempotencyToken()))
            .isPresent();
    Decision.Launch launch = decision.extra(Decision.Launch.class).orElse(null);
    if (repeated
        || (launch != null && !jobs.advanceLaunch(commit, launch.parent(), launch.next()))) {
      throw new AlreadyLaunched();
    }
  }

  static @Nullable Instant nextLaunch(Job job, Instant after) {
    return Launches.next(job, after).orElse(null);
  }
}

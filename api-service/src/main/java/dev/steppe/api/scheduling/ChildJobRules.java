package dev.steppe.api.scheduling;

import dev.steppe.api.job.JobSummaries;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.periodic.PeriodicSchedule;
import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Ties a child job's commit to its parent, so that each launch or dispatch happens once. */
@Component
class ChildJobRules {
  /** Another server, or an earlier request, has already made this child. */
  static final class AlreadyLaunched extends RuntimeException {
    private final transient JobKey child;

    AlreadyLaunched(JobKey child) {
      super(null, null, false, false);
      this.child = child;
    }

    JobKey child() {
      return child;
    }
  }

  private record Descent(String parentId, boolean dispatched, String payload) {
    static final Descent NONE = new Descent("", false, "");

    static Descent of(Job job) {
      return new Descent(job.parentId(), job.dispatched(), job.payload());
    }
  }

  private final JobWriter jobs;
  private final JobSummaries children;

  ChildJobRules(JobWriter jobs, JobSummaries children) {
    this.jobs = jobs;
    this.children = children;
  }

  void admit(Commit commit, Decision decision) {
    decision
        .extra(Decision.Once.class)
        .ifPresent(once -> refuseRepeat(once.parent(), once.idempotencyToken()));
    Decision.Launch launch = decision.extra(Decision.Launch.class).orElse(null);
    if (launch != null && !jobs.advanceLaunch(commit, launch.parent(), launch.next())) {
      throw new AlreadyLaunched(decision.outcome().state().key());
    }
  }

  void refuseRepeat(JobKey parent, String idempotencyToken) {
    children
        .childWithToken(parent, idempotencyToken)
        .ifPresent(earlier -> {
          throw new AlreadyLaunched(earlier);
        });
  }

  /** Only a launch makes a child, which is collected once dead, and a child stays what it is. */
  static void requireSameDescent(@Nullable StoredJob stored, Job sent) {
    Descent known = stored == null ? Descent.NONE : Descent.of(stored.job());
    if (!Descent.of(sent).equals(known)) {
      throw Refusal.invalid(
          known.equals(Descent.NONE)
              ? "ParentID, Dispatched and Payload are set only by a dispatch or a periodic launch. Leave them out."
              : "Job \"%s\" was launched by \"%s\", so its ParentID, Dispatched and Payload must stay as they are. Send them as they were read, or use another ID."
                  .formatted(sent.id(), known.parentId()));
    }
  }

  static @Nullable Instant nextLaunch(Job job, Instant after) {
    return PeriodicSchedule.next(job, after).orElse(null);
  }
}

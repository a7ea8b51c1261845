package dev.steppe.api.scheduling;

import dev.steppe.api.job.JobSource;
import dev.steppe.api.job.JobVersions;
import dev.steppe.api.job.JobWriter;
import dev.steppe.api.job.Provenance;
import dev.steppe.api.job.ScaleEvent;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.job.VersionKey;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.jobspec.diff.JobEquivalence;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Writes a decision's job versions, each with the source text that is still true of it. */
@Component
class VersionWriter {
  private final JobWriter jobs;
  private final JobVersions versions;

  VersionWriter(JobWriter jobs, JobVersions versions) {
    this.jobs = jobs;
    this.versions = versions;
  }

  /** The submitted text, if it is a new spelling of the version that is already current. */
  Optional<JobSource> newText(JobSnapshot snapshot, Decision decision) {
    StoredJob job = snapshot.job();
    if (job == null
        || decision.outcome().versions().stream()
            .anyMatch(version -> isNew(snapshot, version) && isSubmitted(version))) {
      return Optional.empty();
    }
    return submitted(decision)
        .filter(text ->
            !versions
                .source(job.versionKey(job.version().value().number()))
                .equals(Optional.of(text)));
  }

  /** Returns whether any version is new. */
  boolean write(Commit commit, UUID incarnation, PendingDecision pending) {
    JobSnapshot snapshot = pending.snapshot();
    Decision decision = pending.decision();
    boolean anyNew = false;
    for (JobVersion version : decision.outcome().versions()) {
      if (isNew(snapshot, version)) {
        ScaleEvent scale =
            version.origin().kind() == JobVersion.Origin.Kind.SCALE
                ? scaleEvent(decision).orElse(null)
                : null;
        jobs.addVersion(
            commit,
            incarnation,
            version,
            sourceOf(commit, version, incarnation, snapshot, decision).orElse(null),
            scale,
            Provenance.of(version, pending.caller(), scale, decision.outcome().deployments()));
        anyNew = true;
      } else {
        jobs.setStable(new VersionKey(incarnation, version.number()), version.stable());
      }
    }
    return anyNew;
  }

  private Optional<JobSource> sourceOf(
      Commit commit,
      JobVersion version,
      UUID incarnation,
      JobSnapshot snapshot,
      Decision decision) {
    Supplier<Optional<JobSource>> inherited =
        () -> {
          // The version to inherit from may itself be of this commit.
          commit.flush();
          return versions.source(
              new VersionKey(
                  incarnation,
                  Objects.requireNonNullElse(version.origin().from(), version.number() - 1)));
        };
    return switch (version.origin().kind()) {
      case SUBMIT ->
          submitted(decision)
              .or(() -> onlyRestarts(snapshot, version) ? inherited.get() : Optional.empty());
      // A scaling block says that the count is not the file's to decide, so the file stays true.
      case SCALE ->
          scaleEvent(decision)
              .flatMap(event -> version.job().group(event.group()))
              .map(TaskGroup::scaling)
              .flatMap(_ -> inherited.get());
      case REVERT, AUTO_REVERT, REDEPLOY, STOP -> inherited.get();
    };
  }

  /** {@code job start} sends the stored job back without its text. */
  private static boolean onlyRestarts(JobSnapshot snapshot, JobVersion version) {
    StoredJob before = snapshot.job();
    return before != null
        && JobEquivalence.same(Copy.with(before.job(), Job::stop, false), version.job());
  }

  private static boolean isNew(JobSnapshot snapshot, JobVersion version) {
    StoredJob before = snapshot.job();
    return before == null || version.number() > before.version().value().number();
  }

  private static boolean isSubmitted(JobVersion version) {
    return version.origin().kind() == JobVersion.Origin.Kind.SUBMIT;
  }

  private static Optional<JobSource> submitted(Decision decision) {
    return decision.extra(Decision.Source.class).map(Decision.Source::source);
  }

  private static Optional<ScaleEvent> scaleEvent(Decision decision) {
    return decision.extra(Decision.Scaled.class).map(Decision.Scaled::event);
  }
}

package dev.steppe.api.job;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.cluster.JobVersion;
import dev.steppe.jobspec.diff.SecretMasking;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.render.JobJson;
import dev.steppe.wire.job.JobStub;
import dev.steppe.wire.job.JobSummaryView;
import dev.steppe.wire.job.VersionTag;
import dev.steppe.wire.json.JobDocument;
import dev.steppe.wire.json.WireJson;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.node.ObjectNode;

/** Puts jobs into Nomad's shape: the job itself, and what the server knows about it. */
public final class JobViews {
  private JobViews() {}

  /** A version with its derived parts, as its allocations run it. */
  public static JobDocument expanded(Stored<JobVersion> version) {
    return new JobDocument(versioned(version.value().expanded(), version));
  }

  /** A job that is no stored version, such as the one that a plan would make. */
  public static JobDocument unstored(Job job) {
    return new JobDocument(JobJson.toNomad(job));
  }

  /** A job as the commit with this index left it, masked, since events end up in logs. */
  public static JobDocument at(long index, JobEvent job, Stored<JobVersion> version) {
    return new JobDocument(
        versioned(SecretMasking.mask(version.value().job()), version)
            .put("Status", job.status().wireName())
            .put("CreateIndex", job.createIndex())
            .put("ModifyIndex", index));
  }

  static JobDocument of(StoredJob job, Stored<JobVersion> version, Map<Long, VersionTag> tags) {
    boolean current = version.value().number() == job.version().value().number();
    return new JobDocument(
        versioned(version.value().job(), version)
            .put("Status", job.status().wireName())
            .put("StatusDescription", "")
            .put("DispatchIdempotencyToken", Objects.requireNonNullElse(job.idempotencyToken(), ""))
            .put("CreateIndex", job.createIndex())
            .put("ModifyIndex", current ? job.modifyIndex() : version.createIndex())
            .set("VersionTag", WireJson.client().valueToTree(tags.get(version.value().number()))));
  }

  public static JobStub stub(StoredJob stored, JobSummary summary, boolean withMeta) {
    Job job = stored.job();
    return new JobStub(
        job.id(),
        job.parentId(),
        job.name(),
        job.namespace(),
        job.datacenters(),
        job.nodePool(),
        job.type().wireName(),
        job.priority(),
        job.periodic() != null,
        job.parameterized() != null && !job.dispatched(),
        job.stop(),
        stored.status().wireName(),
        "",
        summary(stored, summary),
        withMeta ? job.meta() : null,
        stored.createIndex(),
        stored.modifyIndex(),
        stored.jobModifyIndex(),
        WireJson.unixNanos(stored.version().value().submittedAt()));
  }

  static JobSummaryView summary(StoredJob job, JobSummary summary) {
    Map<String, JobSummaryView.GroupSummary> groups = new LinkedHashMap<>();
    summary
        .groups()
        .forEach((name, it) ->
            groups.put(
                name,
                new JobSummaryView.GroupSummary(
                    it.queued(),
                    it.starting(),
                    it.running(),
                    it.complete(),
                    it.failed(),
                    it.lost(),
                    it.unknown())));
    JobSummary.Children children = summary.children();
    return new JobSummaryView(
        job.key().id(),
        job.key().namespace(),
        groups,
        new JobSummaryView.ChildrenSummary(children.pending(), children.running(), children.dead()),
        summary.result(),
        job.nextLaunch(),
        job.createIndex(),
        job.modifyIndex());
  }

  private static ObjectNode versioned(Job job, Stored<JobVersion> version) {
    return JobJson.toNomad(job)
        .put("Version", version.value().number())
        .put("Stable", version.value().stable())
        .put("SubmitTime", WireJson.unixNanos(version.value().submittedAt()))
        .put("JobModifyIndex", version.createIndex());
  }
}

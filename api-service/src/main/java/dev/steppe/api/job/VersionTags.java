package dev.steppe.api.job;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.platform.db.Columns;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.api.platform.web.NameRules;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.text.Names;
import dev.steppe.wire.job.VersionTag;
import dev.steppe.wire.json.WireJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The names of job versions. They lie beside the job, so tagging never changes it. */
@Component
public class VersionTags {
  private final JdbcClient jdbc;
  private final Commits commits;
  private final Jobs jobs;
  private final JobVersions versions;
  private final AuditTrail audit;

  VersionTags(JdbcClient jdbc, Commits commits, Jobs jobs, JobVersions versions, AuditTrail audit) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.jobs = jobs;
    this.versions = versions;
    this.audit = audit;
  }

  /** By the number of the version. */
  public Map<Long, VersionTag> of(StoredJob job) {
    Map<Long, VersionTag> tags = new HashMap<>();
    RowCallbackHandler add =
        row ->
            tags.put(
                row.getLong("version"),
                new VersionTag(
                    row.getString("tag"),
                    row.getString("tag_description"),
                    WireJson.unixNanos(Columns.instant(row, "tagged_at"))));
    jdbc.sql(
            "SELECT version, tag, tag_description, tagged_at FROM job_version WHERE incarnation = ? AND tag IS NOT NULL")
        .param(job.incarnation())
        .query(add);
    return tags;
  }

  /** The number of the version that has the tag. */
  long get(StoredJob job, String name) {
    return find(job, name)
        .orElseThrow(() ->
            Refusal.invalid(
                "tag %s not found on job %s"
                    .formatted(Names.quoted(name), Names.quoted(job.key().id()))));
  }

  /** Tags a version, or the current one, in place of any tag that it had. */
  VersionTag apply(JobKey key, String name, @Nullable Long version, String description) {
    NameRules.checkSegment("tag", name);
    NameRules.checkText("description", description);
    if (name.matches("\\d+")) {
      throw Refusal.invalid(
          "A tag cannot be a number, which `job revert` would take for a version.");
    }
    return commits.call(commit -> {
      StoredJob job = jobs.get(key);
      long number =
          version == null ? job.version().value().number() : versions.get(job, version).number();
      if (find(job, name).filter(holder -> holder != number).isPresent()) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            "tag %s already exists on a different version of job %s"
                .formatted(Names.quoted(name), Names.quoted(key.id())));
      }
      VersionTag before = of(job).get(number);
      if (before == null
          || !before.name().equals(name)
          || !before.description().equals(description)) {
        jdbc.sql(
                "UPDATE job_version SET tag = ?, tag_description = ?, tagged_at = ? WHERE incarnation = ? AND version = ?")
            .params(name, description, Columns.timestamp(commit.now()), job.incarnation(), number)
            .update();
        record(commit, key, "tag", number, before == null ? "" : before.name(), name);
      }
      return Objects.requireNonNull(of(job).get(number));
    });
  }

  /** Returns the index of its commit. */
  long unset(JobKey key, String name) {
    return commits.run(commit -> {
      StoredJob job = jobs.get(key);
      long number = get(job, name);
      jdbc.sql(
              "UPDATE job_version SET tag = NULL, tag_description = NULL, tagged_at = NULL WHERE incarnation = ? AND version = ?")
          .params(job.incarnation(), number)
          .update();
      record(commit, key, "untag", number, name, "");
    });
  }

  private Optional<Long> find(StoredJob job, String name) {
    return of(job).entrySet().stream()
        .filter(each -> each.getValue().name().equals(name))
        .map(Map.Entry::getKey)
        .findAny();
  }

  private void record(
      Commit commit, JobKey key, String verb, long version, String before, String after) {
    commit.touch(Topic.job(key));
    audit.record(
        commit,
        new AuditEvent(
            AuditEvent.Kind.JOB,
            verb,
            key.namespace(),
            key.id(),
            "version " + version,
            List.of(new AuditEvent.Edit("tag", before, after))));
  }
}

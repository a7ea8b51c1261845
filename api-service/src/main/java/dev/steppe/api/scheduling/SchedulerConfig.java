package dev.steppe.api.scheduling;

import dev.steppe.api.audit.AuditEvent;
import dev.steppe.api.audit.AuditTrail;
import dev.steppe.api.evaluation.EvaluationQueue;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.jobspec.job.JobType;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What the operator has set for the whole cluster's scheduling. */
@Component
class SchedulerConfig {
  static final Topic TOPIC = new Topic("scheduler-config");

  /** The types of job that may preempt, since the commit of that index. */
  record Current(Set<JobType> preempting, long modifyIndex) {}

  /** Whether the configuration is as asked, and the index at which it last changed. */
  record Result(boolean updated, long index) {}

  private final JdbcClient jdbc;
  private final Commits commits;
  private final EvaluationQueue queue;
  private final AuditTrail audit;

  SchedulerConfig(JdbcClient jdbc, Commits commits, EvaluationQueue queue, AuditTrail audit) {
    this.jdbc = jdbc;
    this.commits = commits;
    this.queue = queue;
    this.audit = audit;
  }

  Current read() {
    return jdbc.sql("SELECT preempting, modify_index FROM scheduler_config")
        .query((row, _) ->
            new Current(
                Stream.of((String[]) row.getArray(1).getArray())
                    .map(JobType::valueOf)
                    .collect(Collectors.toUnmodifiableSet()),
                row.getLong(2)))
        .single();
  }

  /** Changes nothing unless {@code checkIndex} is null or the configuration's index. */
  Result set(Set<JobType> preempting, @Nullable Long checkIndex) {
    return commits.call(commit -> {
      Current before = read();
      boolean holds = checkIndex == null || checkIndex == before.modifyIndex();
      if (!holds || before.preempting().equals(preempting)) {
        return new Result(holds, before.modifyIndex());
      }
      jdbc.sql("UPDATE scheduler_config SET preempting = ?, modify_index = ?")
          .param(preempting.stream().map(JobType::name).toArray(String[]::new))
          .param(commit.index())
          .update();
      // Those that wait may now preempt, or must let go of the nodes that they kept.
      commit.touch(TOPIC, Topic.CAPACITY);
      queue.addBlocked(commit.now());
      audit.record(
          commit,
          new AuditEvent(
              AuditEvent.Kind.SYSTEM,
              "configure",
              "",
              "scheduler",
              "",
              AuditEvent.Edit.between(fields(before.preempting()), fields(preempting))));
      return new Result(true, commit.index());
    });
  }

  private static Map<String, String> fields(Set<JobType> preempting) {
    return Stream.of(JobType.values())
        .collect(
            Collectors.toMap(
                type -> "preemption." + type.wireName(),
                type -> Boolean.toString(preempting.contains(type))));
  }
}

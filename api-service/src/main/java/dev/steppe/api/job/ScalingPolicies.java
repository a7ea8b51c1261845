package dev.steppe.api.job;

import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.JobOwned;
import dev.steppe.api.platform.db.IdRange;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.jobspec.job.Scaling;
import dev.steppe.jobspec.job.Task;
import dev.steppe.jobspec.job.TaskGroup;
import dev.steppe.wire.job.ScalingPolicyView;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Jobs' {@code scaling} blocks. They are stored nowhere else, so a policy's ID ends in the first
 * half of its job's incarnation.
 */
@Component
class ScalingPolicies implements JobOwned {
  private final Jobs jobs;

  ScalingPolicies(Jobs jobs) {
    this.jobs = jobs;
  }

  @Override
  public In kind() {
    return In.SCALING_POLICY;
  }

  @Override
  public JobKey jobOf(UUID id) {
    return owner(id).key();
  }

  ScalingPolicyView get(UUID id) {
    return of(owner(id)).stream()
        .filter(policy -> policy.id().equals(id.toString()))
        .findFirst()
        .orElseThrow(() -> Refusal.notFound("policy"));
  }

  private StoredJob owner(UUID id) {
    long half = id.getLeastSignificantBits();
    return jobs.withIncarnationIn(new IdRange(new UUID(half, 0), new UUID(half, -1))).stream()
        .findFirst()
        .orElseThrow(() -> Refusal.notFound("policy"));
  }

  static List<ScalingPolicyView> of(StoredJob job) {
    List<ScalingPolicyView> policies = new ArrayList<>();
    for (TaskGroup group : job.job().groups()) {
      Optional.ofNullable(group.scaling())
          .ifPresent(block -> policies.add(view(job, group.name(), "", block)));
      for (Task task : group.tasks()) {
        task.scalingPolicies()
            .forEach(block -> policies.add(view(job, group.name(), task.name(), block)));
      }
    }
    return policies;
  }

  private static ScalingPolicyView view(StoredJob job, String group, String task, Scaling block) {
    Map<String, String> target =
        new TreeMap<>(
            Map.of(
                "Namespace",
                job.key().namespace(),
                "Job",
                job.key().id(),
                "Group",
                group,
                "Task",
                task));
    target.remove("Task", "");
    UUID digest =
        UUID.nameUUIDFromBytes(
            String.join("\0", job.incarnation().toString(), group, task, block.type())
                .getBytes(StandardCharsets.UTF_8));
    var id = new UUID(digest.getMostSignificantBits(), job.incarnation().getMostSignificantBits());
    // An autoscaler must not start a job that was stopped.
    return new ScalingPolicyView(
        id.toString(),
        block.type(),
        block.enabled() && !job.job().stop(),
        target,
        block.min(),
        block.max(),
        block.policy(),
        job.createIndex(),
        job.jobModifyIndex());
  }
}

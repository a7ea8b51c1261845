package dev.steppe.api.deployment;

import dev.steppe.api.job.JobOwnedTable;
import dev.steppe.api.job.StoredJob;
import dev.steppe.api.platform.auth.In;
import dev.steppe.api.platform.auth.JobOwned;
import dev.steppe.api.platform.db.Commit;
import dev.steppe.api.platform.db.Event;
import dev.steppe.api.platform.db.Stored;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.watch.Topic;
import dev.steppe.core.cluster.Deployment;
import dev.steppe.core.cluster.JobKey;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads and writes deployments. */
@Component
public class Deployments extends JobOwnedTable<Deployment> implements JobOwned {
  private static final String EVENT = "DeploymentStatusUpdate";

  private final JdbcClient jdbc;

  Deployments(JdbcClient jdbc) {
    super("deployment", Deployment.class, Topic.DEPLOYMENTS, jdbc);
    this.jdbc = jdbc;
  }

  public Stored<Deployment> get(UUID id) {
    return find(id).orElseThrow(() -> Refusal.notFound("deployment"));
  }

  @Override
  public In kind() {
    return In.DEPLOYMENT;
  }

  @Override
  public JobKey jobOf(UUID id) {
    return get(id).value().job();
  }

  public Optional<Stored<Deployment>> latest(StoredJob job) {
    return Optional.ofNullable(job.deployment()).flatMap(this::find);
  }

  /** {@linkplain Commit#queue Queues} a deployment that is new. */
  public void add(Commit commit, Deployment deployment) {
    add(commit, deployment.id(), deployment.job(), deployment, Event.Kind.DEPLOYMENT, EVENT);
  }

  public void save(Commit commit, Deployment deployment) {
    save(commit, deployment.id(), deployment.job(), deployment, Event.Kind.DEPLOYMENT, EVENT);
    if (deployment.status() == Deployment.Status.FAILED) {
      jdbc.sql("UPDATE deployment SET failed = true WHERE id = ?").param(deployment.id()).update();
    }
  }

  /** How many failed, for each job of which any did. */
  public Map<JobKey, Long> failures() {
    return jdbc
        .sql("SELECT namespace, job_id, count(*) FROM deployment WHERE failed GROUP BY 1, 2")
        .query(
            (row, _) -> Map.entry(new JobKey(row.getString(1), row.getString(2)), row.getLong(3)))
        .list()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}

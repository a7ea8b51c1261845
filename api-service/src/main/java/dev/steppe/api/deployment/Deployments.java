package dev.steppe.api.deployment;

import dev.steppe.api.job.StoredJob;
import dev.steppe.api.store.Commit;
import dev.steppe.api.store.Event;
import dev.steppe.api.store.JobOwnedTable;
import dev.steppe.api.store.Refusal;
import dev.steppe.api.store.Stored;
import dev.steppe.api.store.Topic;
import dev.steppe.core.cluster.Deployment;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads and writes deployments. */
@Component
public class Deployments extends JobOwnedTable<Deployment> {
  private static final String EVENT = "DeploymentStatusUpdate";

  Deployments(DeploymentRows rows, JdbcClient jdbc) {
    super("deployment", Deployment.class, Topic.DEPLOYMENTS, rows, jdbc);
  }

  public Stored<Deployment> get(UUID id) {
    return find(id).orElseThrow(() -> Refusal.notFound("deployment"));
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
  }
}

package dev.steppe.api.deployment;

import dev.steppe.api.job.JobOwnedRow;
import dev.steppe.core.cluster.Deployment;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;

@Entity
@Immutable
@Table(name = "deployment")
class DeploymentRow extends JobOwnedRow<Deployment> {
  DeploymentRow() {
    super(Deployment.class);
  }
}

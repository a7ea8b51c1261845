package dev.steppe.api.deployment;

import dev.steppe.api.store.JobOwnedRow;
import jakarta.persistence.*;
import org.hibernate.annotations.Immutable;

@Entity
@Immutable
@Table(name = "deployment")
class DeploymentRow extends JobOwnedRow {}

package dev.steppe.api.evaluation;

import dev.steppe.api.job.JobOwnedRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;

@Entity
@Immutable
@Table(name = "evaluation")
class EvaluationRow extends JobOwnedRow<Evaluation> {
  EvaluationRow() {
    super(Evaluation.class);
  }
}

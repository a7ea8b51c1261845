package dev.steppe.api.evaluation;

import dev.steppe.api.store.JobOwnedRow;
import jakarta.persistence.*;
import org.hibernate.annotations.Immutable;

@Entity
@Immutable
@Table(name = "evaluation")
class EvaluationRow extends JobOwnedRow {}

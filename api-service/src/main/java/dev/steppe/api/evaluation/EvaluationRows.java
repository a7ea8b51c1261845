package dev.steppe.api.evaluation;

import dev.steppe.api.job.JobOwnedRows;

interface EvaluationRows extends JobOwnedRows<EvaluationRow> {}

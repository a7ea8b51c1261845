package dev.steppe.api.evaluation;

import dev.steppe.api.store.JobOwnedRows;

interface EvaluationRows extends JobOwnedRows<EvaluationRow> {}

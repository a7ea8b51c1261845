package dev.steppe.api.deployment;

import dev.steppe.api.job.JobOwnedRows;

interface DeploymentRows extends JobOwnedRows<DeploymentRow> {}

package dev.steppe.api.deployment;

import dev.steppe.api.store.JobOwnedRows;

interface DeploymentRows extends JobOwnedRows<DeploymentRow> {}

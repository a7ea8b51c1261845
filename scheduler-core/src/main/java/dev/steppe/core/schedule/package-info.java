/** One pure state machine for each job: versions, deployments, health and reconciliation. */
@NullMarked
package dev.steppe.core.schedule;

import org.jspecify.annotations.NullMarked;

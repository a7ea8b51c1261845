package dev.steppe.api.job;

import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.schedule.Outcome;
import java.util.UUID;

/**
 * What a request did.
 *
 * @param evaluation can be read at once, even if nothing was stored
 * @param index the commit, or the job's last if there was none
 * @param newVersion whether the job's specification changed
 */
public record CommandResult(
    JobKey job,
    UUID evaluation,
    long jobModifyIndex,
    long index,
    boolean newVersion,
    Outcome outcome) {

  /** No new version, and nothing started, stopped or updated. */
  public boolean noChanges() {
    return !newVersion && outcome.actions().isEmpty();
  }
}

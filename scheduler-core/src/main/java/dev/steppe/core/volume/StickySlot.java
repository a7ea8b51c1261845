package dev.steppe.core.volume;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.VolumeClaim;

/** A slot that stays with the host volume that it was first given. */
public record StickySlot(JobKey job, String group, int slot, String source) {

  public static StickySlot of(Allocation allocation, VolumeClaim claim) {
    return new StickySlot(allocation.job(), allocation.group(), allocation.slot(), claim.source());
  }
}

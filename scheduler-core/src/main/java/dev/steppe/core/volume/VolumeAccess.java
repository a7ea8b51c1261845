package dev.steppe.core.volume;

import dev.steppe.jobspec.job.AccessMode;

/** One way in which a volume may be used. */
public record VolumeAccess(AccessMode mode, boolean blockDevice) {

  public String attachmentMode() {
    return blockDevice ? "block-device" : "file-system";
  }
}

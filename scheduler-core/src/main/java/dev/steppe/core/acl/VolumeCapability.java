package dev.steppe.core.acl;

/** How a policy lets a job mount a host volume. */
enum VolumeCapability {
  MOUNT_READONLY,
  MOUNT_READWRITE
}

package dev.steppe.api.volume;

import dev.steppe.api.platform.watch.Topic;

/** What can be waited on about volumes. */
public final class VolumeTopics {
  /** Any volume, or any claim on one. */
  public static final Topic VOLUMES = new Topic("volumes");

  /** What placement knows of volumes. */
  static final Topic CATALOG = new Topic("volume-catalog");

  private VolumeTopics() {}
}

package dev.steppe.core.schedule;

import dev.steppe.jobspec.job.AccessMode;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.Optional;

/** What a group's data allows of an extra instance. */
public final class SurgeRules {
  private SurgeRules() {}

  /** Why two instances of one slot must not run together, whatever the group says. */
  public static Optional<String> forbiddenBy(TaskGroup group) {
    if (group.ephemeralDisk().isHandedOn()) {
      return Optional.of("its sticky disk passes from the old instance to the new");
    }
    return group.volumes().stream()
        .filter(volume -> volume.writes() && !volume.mode().allowsManyWriters())
        .findFirst()
        .map(volume ->
            "it writes to volume \"%s\", whose access_mode is not %s"
                .formatted(
                    volume.name(),
                    volume.isCsi()
                        ? "a multi-writer one"
                        : AccessMode.SINGLE_NODE_MULTI_WRITER.wireName()));
  }
}

package dev.steppe.wire.job;

import dev.steppe.wire.json.Wire;
import org.jspecify.annotations.Nullable;

/** A name for one version of a job. */
@Wire
public record VersionTag(String name, String description, long taggedTime) {

  /** Without a {@code version}, the current one is tagged. */
  @Wire
  public record TagRequest(@Nullable Long version, @Nullable String description) {}
}

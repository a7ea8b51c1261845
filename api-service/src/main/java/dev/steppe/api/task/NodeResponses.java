package dev.steppe.api.task;

import dev.steppe.wire.json.Wire;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The shapes of what a node answers. The API relays them unread. */
public final class NodeResponses {
  private NodeResponses() {}

  @Wire
  record Done() {}

  @Wire
  public record AllocFileInfo(
      String name,
      boolean isDir,
      long size,
      String fileMode,
      Instant modTime,
      @Nullable String contentType) {}

  @Wire
  record StreamFrame(
      @Nullable String file,
      @Nullable String data,
      @Nullable Long offset,
      @Nullable String fileEvent) {}
}

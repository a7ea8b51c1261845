package dev.steppe.api.task;

import dev.steppe.wire.json.Wire;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The shapes of what a node answers, for the OpenAPI document. The server relays them unread. */
final class NodeResponses {
  private NodeResponses() {}

  @Wire
  record Done() {}

  @Wire
  record AllocFileInfo(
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

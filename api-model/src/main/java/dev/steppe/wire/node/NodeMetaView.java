package dev.steppe.wire.node;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.steppe.wire.json.Wire;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A node's meta.
 *
 * @param dynamic what operators have applied, with null for a key of its settings that they have
 *     unset
 * @param configured what its settings give
 */
@Wire
public record NodeMetaView(
    Map<String, String> meta,
    Map<String, @Nullable String> dynamic,
    @JsonProperty("Static") Map<String, String> configured) {

  /** Sets some keys, and unsets those whose value is null. */
  @Wire
  public record NodeMetaRequest(
      @Nullable UUID nodeId, @Nullable Map<String, @Nullable String> meta) {}
}

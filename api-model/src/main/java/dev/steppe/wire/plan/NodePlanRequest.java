package dev.steppe.wire.plan;

import dev.steppe.wire.json.Wire;
import dev.steppe.wire.node.DrainRequest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The drain of some nodes together, their sudden loss, or edits to their {@code meta}. */
@Wire
public record NodePlanRequest(
    @Nullable List<String> nodeIds,
    DrainRequest.@Nullable DrainSpec drainSpec,
    boolean lose,
    @Nullable Map<String, @Nullable String> meta) {
  public NodePlanRequest(
      List<String> nodeIds, DrainRequest.@Nullable DrainSpec drainSpec, boolean lose) {
    this(nodeIds, drainSpec, lose, null);
  }
}

package dev.steppe.wire.node;

import dev.steppe.wire.json.Wire;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Starts or changes a drain, or ends it if {@code drainSpec} is null.
 *
 * @param markEligible when ending a drain, whether the node takes work again
 */
@Wire
public record DrainRequest(
    @Nullable DrainSpec drainSpec, boolean markEligible, @Nullable Map<String, String> meta) {

  /** {@code deadline} is 0 for none, and negative to stop everything at once. */
  @Wire
  public record DrainSpec(long deadline, boolean ignoreSystemJobs) {}
}

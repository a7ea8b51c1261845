package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A quota to make or change. */
@Wire(skipping = QuotaView.class)
public record QuotaRequest(
    @Nullable String name, @Nullable String description, @Nullable List<QuotaLimitRequest> limits) {
  /** Of {@code regionLimit}, all but CPU and MemoryMB is refused unless it is empty. */
  @Wire
  public record QuotaLimitRequest(
      @Nullable String region, @Nullable Map<String, Object> regionLimit, int variablesLimit) {}
}

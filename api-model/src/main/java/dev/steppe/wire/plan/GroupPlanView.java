package dev.steppe.wire.plan;

import dev.steppe.wire.json.Wire;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One group's part of a plan.
 *
 * @param summary its totals in words, such as {@code 1 canary, 2 replaced}
 * @param affectedAllocIds the existing allocations that are updated, replaced or stopped
 * @param shortfall null if every instance finds a node
 */
@Wire
public record GroupPlanView(
    String summary,
    List<ChangeView> changes,
    List<String> affectedAllocIds,
    Forecast forecast,
    @Nullable ShortfallView shortfall) {

  /**
   * A changed field that bears on the group.
   *
   * @param kind {@code added}, {@code deleted} or {@code edited}
   * @param effect {@code stored}, {@code in-place}, {@code health-gated}, {@code in-place-if-fits}
   *     or {@code replace}
   */
  @Wire
  public record ChangeView(
      String path, String kind, String before, String after, String effect, String description) {}

  /** The wave in which the rollout would stall, and how many instances would be left waiting. */
  @Wire
  public record ShortfallView(int wave, int instances, String description) {}
}

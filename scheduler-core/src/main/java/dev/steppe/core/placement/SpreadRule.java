package dev.steppe.core.placement;

import dev.steppe.jobspec.job.Spread;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A {@code spread} block: it favours the value that is furthest below its share. */
final class SpreadRule implements PropertyRule {

  private static final int WHOLE = 100;

  private final PropertyCounts counts;
  private final long weight;
  private final long groupCount;
  private final Map<String, Integer> percents = new HashMap<>();
  private final int remainingPercent;
  private final long untargetedValues;

  SpreadRule(
      Spread spread, PropertyCounts counts, int groupCount, Supplier<List<Candidate>> candidates) {
    this.counts = counts;
    this.weight = spread.weight();
    this.groupCount = groupCount;
    spread.targets().forEach(target -> percents.put(target.value(), target.percent()));
    percents.remove("*");
    remainingPercent = WHOLE - percents.values().stream().mapToInt(Integer::intValue).sum();
    untargetedValues =
        percents.isEmpty()
            ? 1
            : Math.max(
                1,
                candidates.get().stream()
                    .map(counts::valueOn)
                    .distinct()
                    .filter(value -> value.isPresent() && !percents.containsKey(value.get()))
                    .count());
  }

  @Override
  public PropertyCounts counts() {
    return counts;
  }

  @Override
  public boolean isOpen(Optional<String> value) {
    return true;
  }

  @Override
  public long bonus(Optional<String> value) {
    // More than any value with a share can be behind by, canaries included.
    long lastResort = -weight * WHOLE * (2 * groupCount + 1);
    if (value.isEmpty()) {
      return 2 * lastResort;
    }
    long crowding = weight * WHOLE * counts.count(value);
    if (percents.isEmpty()) {
      return -crowding;
    }
    Integer percent = percents.get(value.get());
    if ((percent == null ? remainingPercent : percent) <= 0) {
      return lastResort - crowding;
    }
    return percent != null
        ? weight * percent * groupCount - crowding
        : weight * remainingPercent * groupCount / untargetedValues - crowding;
  }
}

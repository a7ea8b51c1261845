package dev.steppe.ui.plan;

import dev.steppe.core.plan.Wave;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The healthy count from now, through the waves, as bars in an SVG's coordinates. */
record HealthChart(int width, List<Bar> bars) {
  private static final int PITCH = 56;
  private static final int TALLEST = 64;
  private static final int BASELINE = 84;

  /** {@code dips} marks a count below today's. */
  record Bar(String label, int healthy, int x, int y, int height, boolean dips) {}

  static HealthChart of(int healthyNow, List<Wave> waves) {
    int most =
        Math.max(1, Math.max(healthyNow, waves.stream().mapToInt(Wave::healthy).max().orElse(0)));
    List<Bar> bars = new ArrayList<>();
    bars.add(bar("now", healthyNow, 0, most, false));
    for (Wave wave : waves) {
      bars.add(
          bar(
              "wave " + wave.number(),
              wave.healthy(),
              bars.size(),
              most,
              wave.healthy() < healthyNow));
    }
    return new HealthChart(bars.size() * PITCH, bars);
  }

  public String words() {
    return bars.stream()
        .map(bar -> bar.label() + ": " + bar.healthy())
        .collect(Collectors.joining(", ", "Healthy instances. ", ""));
  }

  private static Bar bar(String label, int healthy, int position, int most, boolean dips) {
    int height = Math.max(2, TALLEST * healthy / most);
    return new Bar(label, healthy, position * PITCH + PITCH / 2, BASELINE - height, height, dips);
  }
}

package dev.steppe.core.schedule;

import dev.steppe.core.placement.Obstacle;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * A quota, as one of its jobs meets it.
 *
 * @param others what its other jobs are charged
 */
public record Allowance(String quota, Charge limit, Charge others) {
  /**
   * What keeps the job's charge from going from one to the other. What does not grow is never in
   * the way.
   */
  public List<Obstacle> obstacles(Charge before, Charge after) {
    return Stream.concat(
            obstacle("cpu", "MHz", Charge::cpuMhz, before, after),
            obstacle("memory", "MB", Charge::memoryMb, before, after))
        .toList();
  }

  private Stream<Obstacle> obstacle(
      String resource, String unit, ToLongFunction<Charge> of, Charge before, Charge after) {
    long needed = of.applyAsLong(after);
    long left = Math.max(0, of.applyAsLong(limit) - of.applyAsLong(others));
    return needed <= left || needed <= of.applyAsLong(before)
        ? Stream.empty()
        : Stream.of(
            new Obstacle(
                Obstacle.Kind.EXHAUSTED,
                "%s of quota \"%s\"".formatted(resource, quota),
                "the job needs %d %s at its peak, and other jobs leave %d of %d %s"
                    .formatted(needed, unit, left, of.applyAsLong(limit), unit)));
  }
}

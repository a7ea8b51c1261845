package dev.steppe.benchmarks.placement;

import java.util.Collection;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** {@code scripts/microbench}: runs {@link PlacementBenchmark}, and holds it to its targets. */
public final class PlacementTargets {
  private static final double MOST_MILLIS = 2_000;
  private static final double MOST_GROWTH = 15;

  private PlacementTargets() {}

  public static void main(String[] arguments) throws RunnerException {
    var options =
        new OptionsBuilder().include(PlacementBenchmark.class.getName()).shouldFailOnError(true);
    Collection<RunResult> results = new Runner(options.build()).run();
    double large = millis(results, PlacementBenchmark.LARGE);
    double growth = large / millis(results, PlacementBenchmark.SMALL);
    System.out.printf(
        "%n%d allocations on %s nodes: %.0f ms (target: under %.0f)%n",
        PlacementBenchmark.JOBS * Integer.parseInt(PlacementBenchmark.LARGE),
        PlacementBenchmark.LARGE,
        large,
        MOST_MILLIS);
    System.out.printf(
        "Against a tenth of that: %.1f times (target: under %.0f)%n", growth, MOST_GROWTH);
    System.exit(large < MOST_MILLIS && growth < MOST_GROWTH ? 0 : 1);
  }

  private static double millis(Collection<RunResult> results, String nodes) {
    return results.stream()
        .filter(result -> result.getParams().getParam("nodes").equals(nodes))
        .findFirst()
        .orElseThrow()
        .getPrimaryResult()
        .getScore();
  }
}

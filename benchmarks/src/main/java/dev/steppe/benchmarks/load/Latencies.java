package dev.steppe.benchmarks.load;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** How long the requests of one kind took. */
final class Latencies {
  private final List<Long> nanos = new ArrayList<>();

  <T> T time(Supplier<T> request) {
    long start = System.nanoTime();
    T answer = request.get();
    nanos.add(System.nanoTime() - start);
    return answer;
  }

  String describe() {
    List<Long> sorted = nanos.stream().sorted().toList();
    return "median %.0f ms, 99th percentile %.0f ms, slowest %.0f ms, of %d"
        .formatted(
            sorted.get(sorted.size() / 2) / 1e6,
            sorted.get(Math.ceilDiv(sorted.size() * 99, 100) - 1) / 1e6,
            sorted.getLast() / 1e6,
            sorted.size());
  }
}

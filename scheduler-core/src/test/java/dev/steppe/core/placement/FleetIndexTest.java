package dev.steppe.core.placement;

import static dev.steppe.core.placement.Machine.machine;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Grant;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.job.Job;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fleet's indexes and the ranking's estimates, against looking at every node. */
class FleetIndexTest {
  private static final int NODES = 40;

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void eachInstanceGoesWhereLookingAtEveryNodeWouldPutIt(int seed) {
    var random = new Random(seed);
    var cluster =
        new TestFleet(
            IntStream.range(0, NODES)
                .mapToObj(n ->
                    machine("n" + n)
                        .memory(1000 + 500 * random.nextInt(4))
                        .meta("kind", "k" + random.nextInt(3)))
                .toArray(Machine[]::new));
    List<Allocation> running = new ArrayList<>();

    // More jobs than the fleet keeps apart as recent.
    for (int step = 0; step < 400; step++) {
      int number = random.nextInt(100);
      String shunned = "k" + number % 3;
      int memoryMb = 100 + 50 * (number % 7);
      Job job =
          TestFleet.job(
              "job-" + number,
              "constraint {\nattribute = \"${meta.kind}\"\noperator = \"!=\"\nvalue = \"%s\"\n}"
                  .formatted(shunned),
              "",
              "resources { memory = %d }".formatted(memoryMb));
      var key = new JobKey(job.namespace(), job.id());
      Optional<UUID> expected = best(cluster.fleet(), key, shunned, memoryMb);

      List<Allocation> placed = cluster.run(job);

      assertThat(placed.stream().map(Allocation::node).findAny()).isEqualTo(expected);
      running.addAll(placed);
      if (random.nextInt(3) == 0) {
        cluster.exit(running.remove(random.nextInt(running.size())));
      }
    }

    for (int number = 0; number < 100; number++) {
      var key = new JobKey("default", "job-" + number);
      assertThat(cluster.fleet().hostsOf(key))
          .isEqualTo(
              cluster.fleet().hosts().stream().filter(host -> instances(host, key) > 0).toList());
    }
  }

  private static Optional<UUID> best(Fleet fleet, JobKey job, String shunned, int memoryMb) {
    return fleet.hosts().stream()
        .filter(host -> !shunned.equals(host.node().profile().meta().get("kind")))
        .filter(host ->
            used(host, Grant::memoryMb) + memoryMb <= host.node().profile().capacity().memoryMb())
        .min(
            Comparator.comparingLong((NodeSnapshot host) -> instances(host, job))
                .thenComparingDouble(host -> -fullness(host, memoryMb)))
        .map(host -> host.node().id());
  }

  private static double fullness(NodeSnapshot host, int memoryMb) {
    NodeProfile.Capacity capacity = host.node().profile().capacity();
    return (used(host, Grant::cpuMhz) + 100.0) / capacity.cpuMhz()
        + (double) (used(host, Grant::memoryMb) + memoryMb) / capacity.memoryMb();
  }

  private static long used(NodeSnapshot host, ToLongFunction<Grant> amount) {
    return host.claims().stream().map(Claim::grant).mapToLong(amount).sum();
  }

  private static long instances(NodeSnapshot host, JobKey job) {
    return host.claims().stream().filter(claim -> claim.job().equals(job)).count();
  }
}

package dev.steppe.core.plan;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static dev.steppe.core.simulation.JobSpec.system;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.JobKey;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.schedule.Action;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.core.simulation.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvictionPlanTest {
  private static final JobSpec URGENT = service("urgent").priority(90);

  @Test
  void itNamesTheVictimsOfItsVictimsTooAndCountsThoseThatTheReaderMayNotSee() {
    var cluster = Scenario.withNodes(1).running(service("usual").memory(600));
    Allocation usual = cluster.live().getFirst();
    cluster.addNode("dc2");
    cluster.running(batch("chores").priority(10).memory(600)).world().setPreemption(true);
    Allocation chores = cluster.live().getFirst();

    Plan plan = Forecasts.plan(cluster, URGENT.datacenters("dc1").memory(600));

    assertThat(plan.verdict()).isEqualTo(Plan.Verdict.CHANGES);
    assertThat(plan.evictions())
        .extracting(Eviction::allocation)
        .containsExactly(usual.id(), chores.id());
    assertThat(Forecasts.warnings(plan.shownTo(_ -> true), Warning.Kind.EVICTS).getLast())
        .isEqualTo(
            "Evicts 1 instance of job \"chores\": chores.chores[0] (%.8s on node02, which then waits for room)."
                .formatted(chores.id()));
    assertThat(plan.shownTo(_ -> false).evictions()).isEmpty();
    assertThat(Forecasts.warnings(plan.shownTo(_ -> false), Warning.Kind.EVICTS))
        .containsExactly("Evicts 2 instances of jobs that you may not read.");
  }

  @Test
  void aSavedPlanIsRefusedIfItWouldNowEvictAnother() {
    var cluster = Scenario.withNodes(1).running(service("first").memory(500));
    cluster.world().setPreemption(true);
    var seal = new PlanToken("key".getBytes(UTF_8));
    var submit = new Command.Submit(URGENT.memory(500).toJob());
    Supplier<PlanBasis> basis =
        () -> PlanBasis.of(Forecasts.planned(cluster.world(), "urgent", submit), submit, 0);
    String harmless = seal.token(basis.get());

    cluster.running(service("second").memory(500));

    assertThat(seal.differences(harmless, basis.get()))
        .containsExactly("The instances that it would evict are not those that were planned.");
    assertThat(seal.differences(seal.token(basis.get()), basis.get())).isEmpty();
  }

  @Test
  void aDrainsPlanHasTheJobsThatMakeWayForWhatMoves() {
    var cluster =
        Scenario.withNodes(2).running(URGENT.memory(600)).running(service("usual").memory(600));
    World world = cluster.world();
    world.setPreemption(true);

    Map<JobKey, Plan> plans =
        NodePlanner.plan(
            Set.of(cluster.node(1)),
            new NodePlanner.Event.Drain(null, false),
            List.of(world.job("urgent").orElseThrow()),
            world.fleet(),
            world.context());

    assertThat(plans.values())
        .extracting(plan -> Forecasts.waves(plan).getFirst())
        .containsExactly("migrate urgent.urgent[0]", "stop usual.usual[0]");
  }

  @Test
  void thoseThatArePlannedAreThoseThatAreEvicted() {
    int evicting = 0;
    // In the last, a system job once went from node to node and finished on none.
    for (int seed :
        IntStream.concat(
                IntStream.range(0, Integer.getInteger("clusters", 250)), IntStream.of(1039))
            .toArray()) {
      var random = new SplittableRandom(seed);
      Scenario cluster = crowded(random);
      JobSpec urgent =
          sized(
              random.nextInt(4) == 0
                  ? system("urgent").priority(90)
                  : URGENT.count(random.nextInt(1, 4)),
              random);
      // What a job that waits already evicts for itself is no part of another's plan.
      Set<String> waiting =
          cluster.world().jobs().stream()
              .filter(job -> !job.memory().queued().isEmpty())
              .map(job -> job.key().id())
              .collect(Collectors.toSet());
      Plan plan = Forecasts.plan(cluster, urgent);

      cluster.submit(urgent);
      cluster.advance(ofMinutes(9));

      if (cluster.actions().stream()
          .anyMatch(action ->
              action.reason().kind() == Reason.Kind.PREEMPTED
                  && waiting.containsAll(action.reason().fields()))) {
        continue;
      }
      assertThat(cluster.actions().stream().flatMap(EvictionPlanTest::evicted))
          .as("seed %d", seed)
          .containsExactlyInAnyOrderElementsOf(
              plan.evictions().stream().map(each -> each.name() + " on " + each.node()).toList());
      assertThat(cluster.state().memory().queued().isEmpty())
          .as("seed %d", seed)
          .isEqualTo(plan.verdict() == Plan.Verdict.CHANGES);
      evicting += plan.evictions().isEmpty() ? 0 : 1;
    }
    assertThat(evicting).isGreaterThan(40);
  }

  private static Scenario crowded(SplittableRandom random) {
    var cluster = Scenario.withNodes(random.nextInt(1, 5));
    cluster.world().setPreemption(true);
    for (int n = 0; n < 4; n++) {
      JobSpec job =
          random.nextInt(4) == 0
              ? batch("job" + n)
              : service("job" + n)
                  .surge(random.nextInt(2))
                  .set("migrate", "max_parallel", random.nextInt(1, 3));
      cluster.running(sized(job, random).priority(70 - 15 * n).count(random.nextInt(1, 4)));
    }
    return cluster;
  }

  private static JobSpec sized(JobSpec job, SplittableRandom random) {
    return job.memory(100 * random.nextInt(1, 8)).gpus(random.nextInt(4) / 3);
  }

  private static Stream<String> evicted(Action action) {
    Allocation out =
        switch (action) {
          case Action.Replace replace -> replace.replaced();
          case Action.HandOver handOver -> handOver.outgoing();
          case Action.Stop stop -> stop.allocation();
          default -> null;
        };
    return out == null || action.reason().kind() != Reason.Kind.PREEMPTED
        ? Stream.empty()
        : Stream.of("%s on node%02d".formatted(out.name(), out.node().getLeastSignificantBits()));
  }
}

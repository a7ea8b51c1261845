package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.batch;
import static dev.steppe.core.simulation.JobSpec.service;
import static dev.steppe.core.simulation.JobSpec.system;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.simulation.Decision;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.core.simulation.World;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job is charged, against what it then reserves. */
class ChargesTest {
  private final Scenario cluster = Scenario.withNodes(4);

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # canaries, surge, max_parallel, new size, peak
          0, 0, 1, 100, 400
          0, 0, 2, 150, 600
          0, 0, 1,  50, 350
          0, 1, 2, 100, 500
          0, 3, 2, 150, 800
          1, 0, 1, 150, 600
          1, 1, 1, 150, 700
          2, 1, 1,  50, 500
          4, 1, 1, 150, 1000
          """)
  void aReleaseIsChargedItsPeakAndThenWhatIsLeft(
      int canaries, int surge, int parallel, int size, long peak) {
    JobSpec web =
        service("web").count(4).memory(100).canaries(canaries).surge(surge).maxParallel(parallel);
    web = canaries > 0 ? web.autoPromote() : web;
    cluster.running(web).submit(web.image("web:2").memory(size));
    cluster.advance(ofMinutes(10));

    assertThat(charge(cluster.decisions().getFirst())).isEqualTo(peak);
    assertThat(cluster.decisions().stream().mapToLong(ChargesTest::reserved).max()).hasValue(peak);
    assertThat(charge(cluster.decisions().getLast())).isEqualTo(4L * size);
  }

  @Test
  void noReleaseReservesMoreThanItWasChargedWhenItWasAskedFor() {
    for (int seed = 0; seed < 60; seed++) {
      var random = new Random(seed);
      Scenario scenario = Scenario.withNodes(4).running(any(random));
      scenario.submit(any(random).image("web:2"));
      scenario.crash(scenario.live().get(random.nextInt(scenario.live().size())));
      scenario.advance(ofMinutes(15));

      long charged = charge(scenario.decisions().getFirst());
      for (Decision decision : scenario.decisions()) {
        assertThat(charge(decision)).as("seed %d", seed).isBetween(reserved(decision), charged);
      }
    }
  }

  @Test
  void failuresAndDrainsLeaveTheChargeAsItIs() {
    cluster.running(service("web").count(2).memory(100).surge(1));
    cluster.crash(cluster.live().getFirst());
    cluster.advance(ofMinutes(5));
    cluster.drain(cluster.live().getFirst().node());
    cluster.advance(ofMinutes(5));
    cluster.lose(cluster.live().getFirst().node());
    cluster.advance(ofMinutes(5));

    assertThat(cluster.decisions()).isNotEmpty().extracting(ChargesTest::charge).containsOnly(200L);
  }

  @Test
  void roomIsKeptForAnAutomaticRevert() {
    JobSpec web = service("web").count(3).memory(100).autoRevert();
    cluster.running(web).submit(web.count(1).image("web:2"));
    cluster.advance(ofMinutes(5));

    assertThat(charge(cluster.decisions().getFirst())).isEqualTo(300);
    assertThat(charge(cluster.decisions().getLast())).isEqualTo(100);
  }

  @Test
  void workThatIsDoneIsChargedNoMore() {
    cluster.running(batch("sum").count(3).memory(100));
    cluster.finish(cluster.live().subList(0, 2));

    assertThat(chargeNow()).isEqualTo(100);
  }

  @Test
  void aSystemJobKeepsItsShareOfANodeThatIsAwayAndReturnsToItWhateverTheQuota() {
    cluster.running(system("logs").memory(100));
    UUID away = cluster.node(1);
    cluster.lose(away);
    cluster.advance(ofMinutes(5));
    assertThat(cluster.live()).hasSize(3);
    assertThat(chargeNow()).isEqualTo(400);

    World world = cluster.world();
    world.put(world.node(away).withStatus(Node.Status.READY, world.now()));
    world.addNode("dc1", 1000);
    var full = new Allowance("small", Charge.NONE, Charge.NONE);
    Outcome outcome =
        Scheduler.decide(
            cluster.state(),
            new Command.Evaluate(false),
            world.fleet(),
            world.context().withQuotas(_ -> Optional.of(full)));

    assertThat(outcome.actions())
        .extracting(action -> action.allocation().node())
        .containsExactly(away);
    assertThat(outcome.unplaced().get("logs").failure().summary())
        .contains("memory of quota \"small\" exhausted on 1 node");
  }

  private static JobSpec any(Random random) {
    JobSpec web =
        service("web")
            .count(1 + random.nextInt(5))
            .memory(50 * (1 + random.nextInt(3)))
            .maxParallel(1 + random.nextInt(3))
            .surge(random.nextInt(3));
    return random.nextBoolean() ? web : web.canaries(1 + random.nextInt(3)).autoPromote();
  }

  private long chargeNow() {
    return Charges.of(cluster.state(), cluster.world().fleet(), cluster.world().context())
        .memoryMb();
  }

  private static long charge(Decision decision) {
    return Charges.of(decision.outcome().state(), decision.fleet(), decision.context()).memoryMb();
  }

  private static long reserved(Decision decision) {
    return decision.outcome().state().allocations().stream()
        .filter(Allocation::live)
        .mapToLong(each -> each.intent().grant().memoryMb())
        .sum();
  }
}

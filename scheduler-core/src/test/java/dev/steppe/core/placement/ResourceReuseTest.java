package dev.steppe.core.placement;

import static dev.steppe.core.placement.Machine.machine;
import static dev.steppe.core.placement.TestFleet.job;
import static dev.steppe.core.placement.TestFleet.needingMemory;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.job.Job;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Shares, cores and ports: who holds them, and when they pass to another. */
class ResourceReuseTest {

  private static final String STATIC_PORT = "network {\nport \"http\" { static = 80 }\n}";
  private static final String DYNAMIC_PORT = "network {\nport \"http\" {}\n}";
  private static final List<Job> SIZES =
      IntStream.of(100, 150, 250, 400, 700).mapToObj(mb -> needingMemory("shop", mb)).toList();

  @Test
  void aStaticPortAllowsOneInstanceOnEachNode() {
    var cluster = new TestFleet(machine("a"), machine("b"), machine("c"));
    Job job = job("count = 4\n" + STATIC_PORT);

    assertThat(cluster.nodesFor(job)).containsExactly("a", "b", "c");
    assertThat(cluster.failure(job).dimensionExhausted())
        .containsOnly(entry("network: reserved port collision http=80", 3));
  }

  @Test
  void aReplacementWaitsForItsPredecessorsStaticPort() {
    var cluster = new TestFleet(machine("only"));
    Job job = job(STATIC_PORT);
    Allocation old = cluster.run(job).getFirst();

    Allocation next = cluster.place(job, request -> request.replacing(old));

    assertThat(next.intent().startAfter()).containsExactly(old.id());
  }

  @Test
  void theDynamicPortsOfAStoppingAllocationAreNotReused() {
    var cluster = new TestFleet(machine("only").dynamicPorts(1));
    Job job = job(DYNAMIC_PORT);
    Allocation old = cluster.run(job).getFirst();

    cluster.stop(old);
    assertThat(cluster.failure(job).summary())
        .isEqualTo("network: dynamic ports exhausted on 1 node");

    cluster.exit(old);
    assertThat(cluster.run(job)).hasSize(1);
  }

  @Test
  void onAFullNodeAReplacementInheritsItsPredecessorsShare() {
    var cluster = new TestFleet(machine("only").memory(600));
    List<Allocation> old = cluster.run(job("count = 2"));

    Allocation next = cluster.place(job(""), request -> request.replacing(old.getLast()));

    assertThat(next.intent().startAfter()).containsExactly(old.getLast().id());
  }

  @Test
  void whereThereIsRoomAReplacementWaitsForNobody() {
    var cluster = new TestFleet(machine("only"));
    Allocation old = cluster.run(job(DYNAMIC_PORT)).getFirst();

    Allocation next = cluster.place(job(DYNAMIC_PORT), request -> request.replacing(old));

    assertThat(next.intent().startAfter()).isEmpty();
  }

  @Test
  void aReplacementThatDoesNotFitLeavesItsPredecessorsShareAlone() {
    var cluster = new TestFleet(machine("only").memory(500));
    Allocation old = cluster.run(job("")).getFirst();
    Job larger = needingMemory("shop", 600);
    Placer placer = cluster.placer(larger);

    assertThat(placer.place(cluster.request(larger).replacing(old)))
        .isInstanceOf(PlacementFailure.class);
    assertThat(placer.place(cluster.request(job("")))).isInstanceOf(PlacementFailure.class);
  }

  @Test
  void coresAreExclusiveAndWorthTheirPartOfTheCpu() {
    var cluster = new TestFleet(machine("only"));
    Job job = job("shop", "", "count = 3", "resources { cores = 2 }");

    List<Allocation> placed = cluster.run(job);

    assertThat(placed)
        .extracting(each -> each.intent().grant().tasks().get("web").cores())
        .containsExactly(List.of(0, 1), List.of(2, 3));
    assertThat(cluster.failure(job).dimensionExhausted()).containsOnlyKeys("cores", "cpu");
  }

  @Test
  void ofTwoDecisionsOnOneSnapshotTheSecondToCommitIsRefused() {
    var cluster = new TestFleet(machine("only").memory(1000));
    Allocation memory = uncommitted(cluster, needingMemory("late", 800));
    Allocation port = uncommitted(cluster, job("late", "", STATIC_PORT, ""));
    Allocation harmless = uncommitted(cluster, job("late", "", "", ""));

    cluster.run(job(STATIC_PORT));

    assertThat(cluster.fleet().conflict(List.of(memory)))
        .contains("node only has run out of memory");
    assertThat(cluster.fleet().conflict(List.of(port)))
        .contains("node only has given away port 80");
    assertThat(cluster.fleet().conflict(List.of(harmless))).isEmpty();
  }

  @Test
  void aShareThatIsStillInUseIsNotGivenToOneWhoDoesNotWait() {
    var cluster = new TestFleet(machine("only").memory(1000));
    Allocation late = uncommitted(cluster, needingMemory("late", 800));

    cluster.stop(cluster.run(job("")).getFirst());

    assertThat(cluster.fleet().conflict(List.of(late))).contains("node only has run out of memory");
  }

  @Test
  void aNodeThatClosedOrWentRefusesNewcomersButNotStops() {
    var cluster = new TestFleet(machine("only"));
    Allocation running = cluster.run(job("")).getFirst();
    Allocation late = uncommitted(cluster, job(""));
    NodeSnapshot host = cluster.fleet().hosts().getFirst();
    Fleet closed = Fleet.of(List.of(host.withNode(host.node().withEligible(false))));

    assertThat(closed.conflict(List.of(late))).contains("node only no longer takes work");
    assertThat(closed.conflict(List.of(running, TestFleet.stopped(running)))).isEmpty();
    assertThat(Fleet.of(List.of()).conflict(List.of(late)).orElseThrow()).endsWith("is gone");
  }

  @Property(tries = 300, seed = "1")
  void whateverTheOrderOfExitsANodeIsNeverOvercommitted(@ForAll long seed) {
    var random = new Random(seed);
    var cluster = new TestFleet(machine("only").memory(1000));
    List<Allocation> wanted = new ArrayList<>();
    List<Allocation> stopping = new ArrayList<>();
    for (int decision = 0; decision < 30; decision++) {
      cluster.commit(decideAtRandom(cluster, random, wanted, stopping));
      assertNoOrderOfExitsOverfills(cluster.fleet().hosts().getFirst().claims());
      while (stopping.size() > random.nextInt(6)) {
        cluster.exit(stopping.remove(random.nextInt(stopping.size())));
      }
    }
  }

  private static List<Allocation> decideAtRandom(
      TestFleet cluster, Random random, List<Allocation> wanted, List<Allocation> stopping) {
    Placer placer = cluster.placer(SIZES.getFirst());
    Map<UUID, Allocation> changed = new HashMap<>();
    List<Allocation> placed = new ArrayList<>();
    for (int action = random.nextInt(5); action > 0; action--) {
      if (!wanted.isEmpty() && random.nextBoolean()) {
        Allocation old = wanted.remove(random.nextInt(wanted.size()));
        placer.release(old);
        stopping.add(old);
        changed.put(old.id(), TestFleet.stopped(old));
      }
      PlacementRequest request = cluster.request(SIZES.get(random.nextInt(SIZES.size())));
      if (placer.place(request) instanceof Placement.Placed home) {
        placed.add(TestFleet.allocation(request, home));
      }
    }
    wanted.addAll(placed);
    placed.addAll(changed.values());
    Collections.shuffle(placed, random);
    return placed;
  }

  private static void assertNoOrderOfExitsOverfills(Collection<Claim> claims) {
    List<Claim> stopping = claims.stream().filter(Claim::stopping).toList();
    for (int subset = 0; subset < 1 << stopping.size(); subset++) {
      int remaining = subset;
      Set<UUID> alive =
          IntStream.range(0, stopping.size())
              .filter(i -> (remaining >> i & 1) == 1)
              .mapToObj(i -> stopping.get(i).allocation())
              .collect(Collectors.toSet());
      long inUse =
          claims.stream()
              .filter(claim -> !claim.stopping() || alive.contains(claim.allocation()))
              .filter(claim -> Collections.disjoint(claim.startAfter(), alive))
              .mapToLong(claim -> claim.grant().memoryMb())
              .sum();
      assertThat(inUse).isLessThanOrEqualTo(1000);
    }
  }

  private static Allocation uncommitted(TestFleet cluster, Job job) {
    PlacementRequest request = cluster.request(job);
    return TestFleet.allocation(request, (Placement.Placed) cluster.placer(job).place(request));
  }
}

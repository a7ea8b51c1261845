package dev.steppe.e2e.maintenance;

import static dev.steppe.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.e2e.harness.RolesApart;
import dev.steppe.e2e.harness.SecondLane;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills roles while five jobs are each in the middle of another kind of turn. All five involve the
 * node "busy": a drain moves instances to it from "old", and a rebalance from it to "new". {@code
 * scripts/kill-turns} tries every role at every moment.
 */
@Tag("slow")
@SecondLane
class KilledMidTurnTest {
  private static final int COUNT = 3;
  private static final List<String> NODES = List.of("old", "busy", "new");
  private static final RolesApart cluster = RolesApart.using(RolesApart.sharedConsul().address());
  private static final Map<String, Program> roles = new HashMap<>();

  enum Moment {
    /** The first turns may be anywhere between asked for and begun. */
    ASKED,
    /** Each job's first new task runs, and is not healthy yet. */
    STARTED,
    /** The turns are passing from one instance to the next. */
    NEXT
  }

  static Stream<Arguments> kills() {
    if (Boolean.getBoolean("kills.all")) {
      return Stream.of(List.of("server"), List.of("busy"), List.of("old", "new"))
          .flatMap(victims -> Stream.of(Moment.values()).map(at -> Arguments.of(victims, at)));
    }
    var random = new Random(Long.getLong("kills.seed", 1));
    return Stream.of("server", "busy")
        .map(victim ->
            Arguments.of(List.of(victim), Moment.values()[random.nextInt(Moment.values().length)]));
  }

  @BeforeAll
  static void start() {
    // So that a busy machine cannot make a node count as down.
    cluster.withVariable("STEPPE_NODES_HEARTBEATTTL", "10m");
    start("server");
    NODES.forEach(node -> roles.put(node, withPortsOf(node).launchAgent(node, true)));
    NODES.forEach(node -> roles.get(node).awaitOutput("The node is ready"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @ParameterizedTest(name = "{0} at {1}")
  @MethodSource("kills")
  void noTurnIsLostOrGrantedTwice(List<String> victims, Moment moment) throws IOException {
    try (var released = job("released", "busy", "busy");
        var keyed = job("keyed", "busy", "busy");
        var restarted = job("restarted", "busy", "busy");
        var drained = job("drained", "old|busy", "old");
        var rebalanced = job("rebalanced", "busy|new", "new")) {
      List<CountedJob> jobs = List.of(released, keyed, restarted, drained, rebalanced);
      steppe("node", "drain", "-disable", "old");
      steppe("node", "eligibility", "-disable", "busy");
      drained.release(1);
      steppe("node", "eligibility", "-enable", "busy");
      steppe("node", "eligibility", "-disable", "new");
      Stream.of(released, keyed, restarted, rebalanced).forEach(job -> job.release(1));
      for (CountedJob job : jobs) {
        job.awaitSettled("1 first");
        Files.createFile(job.hold());
      }
      steppe("node", "eligibility", "-enable", "new");

      keyed.setKey("second");
      steppe("node", "drain", "-enable", "-detach", "old");
      steppe("job", "rebalance", "-detach", rebalanced.name);
      released.release(2);
      steppe("job", "restart", "-detach", restarted.name);
      await(moment, jobs);
      victims.forEach(victim -> roles.get(victim).kill());
      for (CountedJob job : jobs) {
        Files.deleteIfExists(job.hold());
      }
      victims.forEach(KilledMidTurnTest::start);

      tookOneTurnEach(released, "2 first", "busy");
      tookOneTurnEach(keyed, "1 second", "busy");
      tookOneTurnEach(restarted, "1 first", "busy");
      tookOneTurnEach(drained, "1 first", "busy");
      tookOneTurnEach(rebalanced, "1 first", "new");
    }
  }

  private static void await(Moment moment, List<CountedJob> jobs) throws IOException {
    if (moment != Moment.ASKED) {
      jobs.forEach(job -> eventually().until(() -> job.starts().size() > COUNT));
    }
    if (moment == Moment.NEXT) {
      for (CountedJob job : jobs) {
        Files.delete(job.hold());
      }
      eventually().until(() -> jobs.stream().anyMatch(job -> job.starts().size() > COUNT + 1));
    }
  }

  private static void tookOneTurnEach(CountedJob job, String answer, String node) {
    eventually().alias(job.name).until(job::starts, starts -> starts.size() >= 2 * COUNT);
    job.awaitSettled(answer);
    assertThat(job.starts())
        .as(job.name)
        .containsExactlyInAnyOrderElementsOf(job.onceEach("1 first", answer));
    assertThat(job.nodes()).as(job.name).containsOnly(node);
    assertThat(job.fewestPassing()).as(job.name).isEqualTo(COUNT - 1);
  }

  private static CountedJob job(String kind, String allowed, String preferred) {
    return new CountedJob(cluster, kind, COUNT)
        .with(
            "GROUP",
            """
            constraint {
              attribute = "${node.unique.name}"
              regexp    = "%s"
            }
            affinity {
              attribute = "${node.unique.name}"
              value     = "%s"
              weight    = 100
            }
            """
                .formatted(allowed, preferred));
  }

  private static void start(String role) {
    roles.put(
        role, role.equals("server") ? cluster.startServer() : withPortsOf(role).startAgent(role));
  }

  /** The nodes share an address, and a task that found its port taken would start once more. */
  private static RolesApart withPortsOf(String node) {
    int first = 20_000 + 4_000 * NODES.indexOf(node);
    return cluster
        .withAgentVariable("STEPPE_AGENT_MINDYNAMICPORT", String.valueOf(first))
        .withAgentVariable("STEPPE_AGENT_MAXDYNAMICPORT", String.valueOf(first + 3_999));
  }

  private static void steppe(String... arguments) {
    InProcessCli.steppe(cluster, arguments).succeeds();
  }
}

package dev.steppe.core.placement;

import static dev.steppe.core.placement.Machine.idOf;
import static dev.steppe.core.placement.Machine.machine;
import static dev.steppe.core.placement.TestFleet.job;
import static dev.steppe.core.placement.TestFleet.needingMemory;
import static java.util.Map.entry;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.job.Job;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RankingTest {

  @Test
  void differentJobsArePackedOntoTheFullestNode() {
    var cluster = new TestFleet(machine("a").memory(1000), machine("b").memory(1000));
    cluster.place(needingMemory("first", 400), request -> request.on(idOf("b")));

    assertThat(cluster.nodesFor(needingMemory("second", 400))).containsExactly("b");
    assertThat(cluster.nodesFor(needingMemory("third", 400))).containsExactly("a");
  }

  @Test
  void instancesOfOneGroupKeepApart() {
    var cluster = new TestFleet(machine("a"), machine("b"), machine("c"));

    assertThat(tally(cluster.nodesFor(job("count = 6"))).values()).containsExactly(2L, 2L, 2L);
  }

  @Test
  void affinitiesAddUpAndGiveWayWhenTheirNodesAreFull() {
    var cluster =
        new TestFleet(
            machine("plain").memory(300),
            machine("shunned").memory(300).meta("old", "yes"),
            machine("liked").memory(600).meta("ssd", "yes"));
    Job job =
        job(
            """
            count = 4
            affinity {
              attribute = "${meta.ssd}"
              value     = "yes"
            }
            affinity {
              attribute = "${meta.old}"
              value     = "yes"
              weight    = -10
            }
            """);

    assertThat(cluster.nodesFor(job)).containsExactly("liked", "liked", "plain", "shunned");
  }

  @Test
  void anEvenSpreadIgnoresHowManyNodesAValueHas() {
    var cluster =
        new TestFleet(machine("a1"), machine("a2"), machine("a3"), machine("b1").in("dc2"));
    Job job = job("count = 6\nspread { attribute = \"${node.datacenter}\" }");

    assertThat(tally(cluster.nodesFor(job)))
        .containsOnly(entry("a1", 1L), entry("a2", 1L), entry("a3", 1L), entry("b1", 3L));
  }

  @Test
  void targetsGetTheirSharesAndOtherValuesSplitTheRest() {
    var cluster =
        new TestFleet(
            machine("a"), machine("b").in("dc2"), machine("c").in("dc3"), machine("d").in("dc4"));
    String spread =
        """
        count = 10
        spread {
          attribute = "${node.datacenter}"
          target "dc1" { percent = 50 }
          target "dc2" { percent = %d }
        }
        """;

    assertThat(tally(cluster.nodesFor(job("x", "", spread.formatted(30), ""))))
        .containsOnly(entry("a", 5L), entry("b", 3L), entry("c", 1L), entry("d", 1L));
    assertThat(tally(cluster.nodesFor(job("y", "", spread.formatted(50), ""))))
        .containsOnly(entry("a", 5L), entry("b", 5L));
  }

  @Test
  void aPreferredNodeIsTakenAndAnAvoidedOneIsTheLastResort() {
    var cluster = new TestFleet(machine("a").memory(600), machine("b").memory(600));
    Job job = job("");

    assertThat(
            List.of(
                cluster.place(job, request -> request.preferring(idOf("b"))),
                cluster.place(job, request -> request.avoiding(List.of(idOf("a")))),
                cluster.place(job, request -> request.avoiding(List.of(idOf("a")))),
                cluster.place(job, request -> request.preferring(idOf("b")))))
        .extracting(cluster::nodeName)
        .containsExactly("b", "b", "a", "a");
  }

  @Test
  void aHundredThousandInstancesSpreadEvenlyOverTenThousandNodes() {
    var cluster =
        new TestFleet(
            IntStream.range(0, 10_000)
                .mapToObj(n -> machine("n" + n).in("dc" + n % 4).meta("rack", "r" + n % 250))
                .toArray(Machine[]::new));
    Job job =
        job(
            """
            count = 100000
            network {
              port "http" {}
            }
            constraint {
              attribute = "${attr.kernel.name}"
              regexp    = "^lin"
            }
            spread { attribute = "${node.datacenter}" }
            spread { attribute = "${meta.rack}" }
            """);

    Map<String, Long> byDatacenter =
        cluster.run(job).stream()
            .map(each -> cluster.fleet().node(each.node()).orElseThrow().profile().datacenter())
            .collect(groupingBy(Function.identity(), counting()));

    assertThat(byDatacenter.values()).containsExactly(25_000L, 25_000L, 25_000L, 25_000L);
  }

  @Test
  void tenThousandInstancesOnOneNodeGetPortsOfTheirOwn() {
    var cluster = new TestFleet(machine("big").memory(3_000_000));

    List<Allocation> placed = cluster.run(job("count = 10000\nnetwork {\nport \"http\" {}\n}"));

    assertThat(placed.stream().map(each -> each.intent().grant().ports().getFirst().value()))
        .hasSize(10_000)
        .doesNotHaveDuplicates()
        .allMatch(port -> port >= 20_000 && port < 32_000);
  }

  private static Map<String, Long> tally(List<String> nodes) {
    return nodes.stream().collect(groupingBy(Function.identity(), counting()));
  }
}

package dev.steppe.core.placement;

import static dev.steppe.core.placement.Machine.idOf;
import static dev.steppe.core.placement.Machine.machine;
import static dev.steppe.core.placement.Yard.job;
import static dev.steppe.core.placement.Yard.needingMemory;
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
    var yard = new Yard(machine("a").memory(1000), machine("b").memory(1000));
    yard.place(needingMemory("first", 400), request -> request.on(idOf("b")));

    assertThat(yard.nodesFor(needingMemory("second", 400))).containsExactly("b");
    assertThat(yard.nodesFor(needingMemory("third", 400))).containsExactly("a");
  }

  @Test
  void instancesOfOneGroupKeepApart() {
    var yard = new Yard(machine("a"), machine("b"), machine("c"));

    assertThat(tally(yard.nodesFor(job("count = 6"))).values()).containsExactly(2L, 2L, 2L);
  }

  @Test
  void affinitiesAddUpAndGiveWayWhenTheirNodesAreFull() {
    var yard =
        new Yard(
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

    assertThat(yard.nodesFor(job)).containsExactly("liked", "liked", "plain", "shunned");
  }

  @Test
  void anEvenSpreadIgnoresHowManyNodesAValueHas() {
    var yard = new Yard(machine("a1"), machine("a2"), machine("a3"), machine("b1").in("dc2"));
    Job job = job("count = 6\nspread { attribute = \"${node.datacenter}\" }");

    assertThat(tally(yard.nodesFor(job)))
        .containsOnly(entry("a1", 1L), entry("a2", 1L), entry("a3", 1L), entry("b1", 3L));
  }

  @Test
  void targetsGetTheirSharesAndOtherValuesSplitTheRest() {
    var yard =
        new Yard(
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

    assertThat(tally(yard.nodesFor(job("x", "", spread.formatted(30), ""))))
        .containsOnly(entry("a", 5L), entry("b", 3L), entry("c", 1L), entry("d", 1L));
    assertThat(tally(yard.nodesFor(job("y", "", spread.formatted(50), ""))))
        .containsOnly(entry("a", 5L), entry("b", 5L));
  }

  @Test
  void aPreferredNodeIsTakenAndAnAvoidedOneIsTheLastResort() {
    var yard = new Yard(machine("a").memory(600), machine("b").memory(600));
    Job job = job("");

    assertThat(
            List.of(
                yard.place(job, request -> request.preferring(idOf("b"))),
                yard.place(job, request -> request.avoiding(List.of(idOf("a")))),
                yard.place(job, request -> request.avoiding(List.of(idOf("a")))),
                yard.place(job, request -> request.preferring(idOf("b")))))
        .extracting(yard::nodeName)
        .containsExactly("b", "b", "a", "a");
  }

  @Test
  void aHundredThousandInstancesSpreadEvenlyOverTenThousandNodes() {
    var yard =
        new Yard(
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
        yard.run(job).stream()
            .map(each -> yard.fleet().node(each.node()).orElseThrow().profile().datacenter())
            .collect(groupingBy(Function.identity(), counting()));

    assertThat(byDatacenter.values()).containsExactly(25_000L, 25_000L, 25_000L, 25_000L);
  }

  @Test
  void tenThousandInstancesOnOneNodeGetPortsOfTheirOwn() {
    var yard = new Yard(machine("big").memory(3_000_000));

    List<Allocation> placed = yard.run(job("count = 10000\nnetwork {\nport \"http\" {}\n}"));

    assertThat(placed.stream().map(each -> each.intent().grant().ports().getFirst().value()))
        .hasSize(10_000)
        .doesNotHaveDuplicates()
        .allMatch(port -> port >= 20_000 && port < 32_000);
  }

  private static Map<String, Long> tally(List<String> nodes) {
    return nodes.stream().collect(groupingBy(Function.identity(), counting()));
  }
}

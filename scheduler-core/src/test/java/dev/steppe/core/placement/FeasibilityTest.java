package dev.steppe.core.placement;

import static dev.steppe.core.placement.Machine.machine;
import static dev.steppe.core.placement.TestFleet.job;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Job;
import dev.steppe.jobspec.job.TaskGroup;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeasibilityTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a           | =                | a                | true
          a           | is               | b                | false
                      | =                | a                | false
          a           | !=               | a                | false
                      | !=               | a                | true
          10          | >                | 9                | true
          1.5         | <=               | 1.50             | true
          b10         | >                | b9               | false
                      | <                | 5                | false
          web-17      | regexp           | '[0-9]+$'        | true
          web         | regexp           | '^eb'            | false
          'a, b,c'    | set_contains     | 'c,a'            | true
          'a,b'       | set_contains_all | 'a,z'            | false
          'a,b'       | set_contains_any | 'z, b'           | true
          'a,b'       | set_contains_any | z                | false
          a           | is_set           | ''               | true
                      | is_set           | ''               | false
                      | is_not_set       | ''               | true
          1.10.0      | version          | '>= 1.9, < 2'    | true
          v1.2        | version          | 1.2.0            | true
          1.2.9       | version          | ~> 1.2.3         | true
          1.3.0       | version          | ~> 1.2.3         | false
          1.9         | version          | ~> 1.2           | true
          1.3.0-beta1 | version          | '>= 0.6.1'       | false
          1.3.0-beta2 | version          | '>= 1.3.0-beta1' | true
          1.3.0-beta1 | semver           | '>= 0.6.1'       | true
          1.3.0-rc.2  | semver           | < 1.3.0-rc.10    | true
          1.3.0-rc.2  | semver           | '>= 1.3.0'       | false
          1.3.0+ent   | semver           | = 1.3.0          | true
          latest      | version          | '>= 0'           | false
          """)
  void operators(String actual, String operator, String value, boolean holds) {
    Machine node = actual == null ? machine("n") : machine("n").meta("x", actual);

    assertThat(new ConstraintMatcher("${meta.x}", operator, value).holdsOn(node.node()))
        .isEqualTo(holds);
  }

  @Test
  void datacentersTakeWildcards() {
    var cluster =
        new TestFleet(machine("a").in("eu-1"), machine("b").in("us.1"), machine("c").in("usa1"));
    Job job = job("shop", "datacenters = [\"eu-*\", \"us.1\"]", "count = 3", "");

    assertThat(cluster.nodesFor(job)).containsOnly("a", "b");
  }

  @Test
  void aJobStaysInItsPoolUnlessThatIsAll() {
    var cluster = new TestFleet(machine("plain"), machine("gpu").pool("gpu"));

    assertThat(cluster.nodesFor(job("a", "", "count = 2", ""))).containsOnly("plain");
    assertThat(cluster.nodesFor(job("b", "node_pool = \"gpu\"", "count = 2", "")))
        .containsOnly("gpu");
    assertThat(cluster.nodesFor(job("c", "node_pool = \"all\"", "count = 2", "")))
        .containsOnly("gpu", "plain");
  }

  @Test
  void onlyConsulServicesNeedAConsulAgent() {
    var cluster = new TestFleet(machine("n").withoutConsul());

    assertThat(cluster.failure(job("service { name = \"web\" }")).summary())
        .isEqualTo("Consul agent ruled out 1 node");
    assertThat(cluster.nodesFor(job("service { provider = \"nomad\" }"))).containsExactly("n");
  }

  @Test
  void aFailureListsEverythingThatRulesOutEachNode() {
    var cluster =
        new TestFleet(
            machine("a").meta("rack", "r2").withBrokenDriver(),
            machine("b").meta("rack", "r1").meta("ssd", "yes").memory(200),
            machine("c").in("dc2").meta("rack", "r1").meta("ssd", "yes"));
    String constraints =
        """
        constraint {
          attribute = "${meta.rack}"
          value     = "r1"
        }
        constraint {
          attribute = "${meta.ssd}"
          operator  = "is_set"
        }
        """;

    PlacementFailure failure =
        cluster.failure(job("shop", "datacenters = [\"dc1\"]", constraints, ""));

    assertThat(failure.nodes())
        .extracting(PlacementFailure.RuledOut::describe)
        .containsExactly(
            "b: memory: needs 300 MB, 200 of 200 MB free",
            "a: ${meta.rack} = r1: ${meta.rack} is \"r2\"; ${meta.ssd} is_set: ${meta.ssd} is not"
                + " set; missing drivers: raw_exec is unhealthy: switched off",
            "c: datacenters = [dc1]: the node is in dc2");
    assertThat(failure.nodesInPool()).isEqualTo(3);
    assertThat(failure.nodesAvailable()).containsOnly(entry("dc1", 2));
    assertThat(failure.constraintFiltered()).hasSize(3);
    assertThat(failure.dimensionExhausted()).containsOnly(entry("memory", 1));
  }

  @Test
  void aFailureOnALargeFleetCountsEveryNodeAndListsAFew() {
    var cluster =
        new TestFleet(
            IntStream.range(0, 200)
                .mapToObj(n -> machine("n" + n).memory(1))
                .toArray(Machine[]::new));

    PlacementFailure failure = cluster.failure(job(""));

    assertThat(failure.nodesExhausted()).isEqualTo(200);
    assertThat(failure.nodes()).hasSize(PlacementFailure.MAX_NODES);
    assertThat(failure.nodesOmitted()).isEqualTo(150);
  }

  @Test
  void distinctHostsOnAJobKeepsItsGroupsApartToo() {
    var cluster = new TestFleet(machine("a"), machine("b"), machine("c"));
    Job one = job("shop", "constraint { distinct_hosts = true }", "count = 2", "");
    TaskGroup web = one.groups().getFirst();
    Job two = Copy.with(one, Job::groups, List.of(web, Copy.with(web, TaskGroup::name, "api")));

    assertThat(cluster.nodesFor(two)).containsExactly("a", "b", "c");
    assertThat(cluster.failure(two).constraintFiltered()).containsOnly(entry("distinct_hosts", 3));
  }

  @Test
  void distinctPropertyLimitsEachValueAndRulesOutNodesWithoutOne() {
    var cluster =
        new TestFleet(
            machine("a").meta("rack", "r1"),
            machine("b").meta("rack", "r1"),
            machine("c").meta("rack", "r2"),
            machine("d"));
    Job job =
        job(
            """
            count = 9
            constraint {
              distinct_property = "${meta.rack}"
              value             = "2"
            }
            """);

    assertThat(cluster.nodesFor(job)).containsExactlyInAnyOrder("a", "b", "c", "c");
  }

  @Test
  void aReplacementDoesNotCollideWithTheAllocationThatItReplaces() {
    var cluster = new TestFleet(machine("only"));
    Job job = job("constraint { distinct_hosts = true }");
    Allocation old = cluster.run(job).getFirst();

    assertThat(cluster.place(job, request -> request.replacing(old)).node()).isEqualTo(old.node());
  }

  @Test
  void addingDistinctHostsMovesAllButOneFromEachNode() {
    var cluster = new TestFleet(machine("only"));
    List<Allocation> running = cluster.run(job("count = 3"));
    Job strict = job("constraint { distinct_hosts = true }");
    Placer placer = cluster.placer(strict);

    assertThat(running)
        .filteredOn(
            each -> placer.againstStaying(strict, strict.groups().getFirst(), each).isEmpty())
        .hasSize(1);
  }

  @Test
  void anIneligibleNodeTakesNoNewcomersAndKeepsItsResidents() {
    var cluster = new TestFleet(machine("n"));
    Job job = job("");
    Allocation resident = cluster.run(job).getFirst();
    NodeSnapshot host = cluster.fleet().hosts().getFirst();
    Fleet closed = Fleet.of(List.of(host.withNode(host.node().withEligible(false))));
    var placer = new Placer(resident.job(), closed);

    assertThat(placer.againstStaying(job, job.groups().getFirst(), resident)).isEmpty();
    assertThat(placer.feasibleNodes(job, job.groups().getFirst())).isEmpty();
    assertThat(placer.place(cluster.request(job))).isInstanceOf(PlacementFailure.class);
  }

  @Test
  void aHostVolumeMustExistAndBeWritableIfTheGroupWrites() {
    String volume = "volume \"v\" {\nsource = \"data\"\nread_only = %s\n}";
    var cluster =
        new TestFleet(machine("a").volume("other", false), machine("b").volume("data", true));

    assertThat(cluster.failure(job("shop", "", volume.formatted(false), "")).nodes())
        .extracting(PlacementFailure.RuledOut::describe)
        .containsExactly(
            "a: missing compatible host volumes: the node has no volume \"data\"",
            "b: missing compatible host volumes: the node's volume \"data\" is read-only");
    assertThat(cluster.nodesFor(job("shop", "", volume.formatted(true), ""))).containsExactly("b");
  }
}

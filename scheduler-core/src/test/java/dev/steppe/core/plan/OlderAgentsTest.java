package dev.steppe.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeFeatures;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.cluster.Reason;
import dev.steppe.core.cluster.RestartOptions;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.jobspec.job.Copy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** These nodes announce nothing until they are upgraded, like those of release 0.1.0. */
class OlderAgentsTest {
  private final Scenario cluster = Scenario.withNodes(2);
  private final JobSpec web = JobSpec.service("web").count(2);
  private final JobSpec needy = web.task("resources", "secrets", 4);

  @BeforeEach
  void announceNothing() {
    for (Node node : cluster.world().nodes()) {
      var attributes = new HashMap<>(node.profile().attributes());
      attributes.keySet().removeAll(NodeFeatures.announced().keySet());
      cluster.change(
          node.withProfile(Copy.with(node.profile(), NodeProfile::attributes, attributes)));
    }
  }

  @Test
  void anAgentThatTakesNoRestartOrdersHasItsInstancesReplacedInstead() {
    List<UUID> before = cluster.running(web).liveIds();

    cluster.order(new Command.Restart(Set.of(), RestartOptions.ONE_BY_ONE));
    cluster.advance(Duration.ofMinutes(1));

    assertThat(cluster.liveIds()).hasSize(2).doesNotContainAnyElementsOf(before);
    assertThat(cluster.lowestHealthyCount()).isEqualTo(1);
  }

  @Test
  void thePlanSaysThatAServiceWouldNotGetItsTemplatesVariables() {
    JobSpec paged =
        web.task("template", "destination", "local/env")
            .task("template", "data", "PAGE=up")
            .task("template", "env", true)
            .task("service", "name", "web-${NOMAD_TASK_NAME}")
            .task("service", "address", "${PAGE}");

    assertThat(Forecasts.plan(cluster, paged).warnings())
        .singleElement()
        .asString()
        .contains("${PAGE}", "too old");
    upgrade(cluster.node(1));
    upgrade(cluster.node(2));
    assertThat(Forecasts.plan(cluster, paged).warnings()).isEmpty();
  }

  @Test
  void aJobWaitsForAnAgentThatCanRunItAndThePlanSaysSo() {
    GroupPlan.Shortfall shortfall = Forecasts.plan(cluster, needy).groups().getFirst().shortfall();
    assertThat(shortfall.failure().nodes())
        .hasSize(2)
        .allSatisfy(node -> assertThat(node.describe()).contains("resources.secrets", "upgrade"));
    cluster.submit(needy);
    assertThat(cluster.live()).isEmpty();

    UUID upgraded = upgrade(cluster.node(1));
    cluster.advance(Duration.ofMinutes(1));

    assertThat(cluster.live()).extracting(Allocation::node).containsExactly(upgraded, upgraded);
  }

  @Test
  void anotherGroupsNeedReachesNoOlderAgentInPlace() {
    UUID upgraded = upgrade(cluster.node(1));
    cluster.running(web);
    UUID stays =
        cluster.live().stream()
            .filter(each -> each.node().equals(upgraded))
            .findFirst()
            .orElseThrow()
            .id();
    JobSpec next = web.group("cache").task("resources", "secrets", 4);

    assertThat(Forecasts.steps(Forecasts.plan(cluster, next)))
        .filteredOn(step -> step.reason().kind() == Reason.Kind.NODE_UNFIT)
        .isNotEmpty()
        .allSatisfy(
            step -> assertThat(step.reason().fields()).containsExactly("resources.secrets"));
    cluster.submit(next);
    assertThat(cluster.live())
        .allMatch(each -> each.node().equals(upgraded) || each.intent().version() == 0);
    cluster.advance(Duration.ofMinutes(2));

    assertThat(cluster.live()).hasSize(3).allMatch(each -> each.node().equals(upgraded));
    assertThat(cluster.liveIds()).contains(stays);
  }

  @Test
  void withNowhereToGoTheOldVersionKeepsRunning() {
    List<UUID> before = cluster.running(web).liveIds();

    cluster.submit(web.group("cache").task("resources", "secrets", 4));
    cluster.advance(Duration.ofMinutes(2));

    assertThat(cluster.liveIds()).isEqualTo(before);
    assertThat(cluster.live()).allMatch(each -> each.intent().version() == 0);
  }

  private UUID upgrade(UUID id) {
    Node node = cluster.world().node(id);
    var attributes = new HashMap<>(node.profile().attributes());
    attributes.putAll(NodeFeatures.announced());
    cluster.change(
        node.withProfile(Copy.with(node.profile(), NodeProfile::attributes, attributes)));
    return id;
  }
}

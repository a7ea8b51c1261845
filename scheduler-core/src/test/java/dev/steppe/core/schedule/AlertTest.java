package dev.steppe.core.schedule;

import static dev.steppe.core.simulation.JobSpec.service;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertTest {
  private final JobSpec web = service("web").count(2);

  @Test
  void aGoodReleaseAndAGoodDrainRaiseNone() {
    Scenario cluster = Scenario.withNodes(3).running(web);
    cluster.submit(web.image("web:2").canaries(1).autoPromote());
    cluster.advance(ofMinutes(10));
    cluster.drain(cluster.live().getFirst().node());
    cluster.advance(ofMinutes(10));

    assertThat(alerts(cluster)).isEmpty();
  }

  @Test
  void canariesAreToldOfOnceTheyAreHealthy() {
    Scenario cluster = Scenario.withNodes(3).running(web);
    cluster.submit(web.image("web:2").canaries(1));
    assertThat(alerts(cluster)).isEmpty();

    cluster.advance(ofMinutes(30));
    cluster.evaluate();

    assertThat(alerts(cluster))
        .singleElement()
        .asString()
        .startsWith("CANARY_AWAITS_PROMOTION")
        .contains("version 1 of job \"web\"");
  }

  @Test
  void aFailureIsToldOfOnceThoughARevertFollowsInTheSameDecision() {
    Scenario cluster = Scenario.withNodes(3).running(web.autoRevert());
    cluster.failHealthChecksOf("web:2");
    cluster.submit(web.autoRevert().image("web:2"));
    cluster.advance(ofMinutes(30));

    assertThat(alerts(cluster))
        .singleElement()
        .asString()
        .startsWith("DEPLOYMENT_FAILED")
        .contains("version 1", "rolling back");
  }

  @Test
  void aDrainThatHasNowhereToGoIsToldOfOnce() {
    Scenario cluster = Scenario.withNodes(1).running(web);
    cluster.drain(cluster.node(1));
    cluster.advance(ofMinutes(30));
    cluster.evaluate();

    assertThat(alerts(cluster))
        .singleElement()
        .asString()
        .startsWith("DRAIN_STALLED")
        .contains("no node has room");
  }

  private static List<String> alerts(Scenario cluster) {
    return cluster.decisions().stream()
        .flatMap(decision ->
            Alert.raisedBy(decision.before(), decision.outcome(), decision.fleet()).stream())
        .map(alert -> alert.kind() + " " + alert.text())
        .toList();
  }
}

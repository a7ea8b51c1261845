package dev.steppe.core.cluster;

import static dev.steppe.core.simulation.JobSpec.service;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.simulation.Decision;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class StoredStateTest {

  private final JsonMapper mapper = new JsonMapper();

  @Test
  void whatTheSchedulerWritesSurvivesPlainRecordBinding() {
    JobSpec web = service("web").count(2).canaries(1).autoRevert();
    var cluster = Scenario.withNodes(2).running(web);
    cluster.scale(3);
    cluster.advance(ofMinutes(1));
    cluster.crashOnStart("web:2");
    cluster.submit(web.image("web:2"));
    cluster.advance(ofMinutes(11));

    assertThat(cluster.deployments()).hasSize(3).allSatisfy(this::survives);
    for (Decision decision : cluster.decisions()) {
      survives(decision.outcome().state().memory());
      decision.outcome().allocations().forEach(allocation -> survives(allocation.intent()));
    }
  }

  @Test
  void aLongHistoryKeepsThePlacementAndTheLatestEvents() {
    var cluster = Scenario.withNodes(1).running(service("web"));
    IntStream.rangeClosed(1, 20).forEach(n -> cluster.submit(service("web").tags("tag" + n)));

    List<Intent.Event> history = cluster.live().getFirst().intent().history();

    assertThat(history).hasSize(Intent.MAX_HISTORY);
    assertThat(history.getFirst().kind()).isEqualTo(Intent.Event.Kind.PLACED);
    assertThat(history.getLast().version()).isEqualTo(20);
  }

  private void survives(Record value) {
    assertThat(mapper.readValue(mapper.writeValueAsString(value), value.getClass()))
        .isEqualTo(value);
  }
}

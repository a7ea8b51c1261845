package dev.steppe.sync;

import static dev.steppe.sync.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.testing.ConsulRecorder;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which agents a worker takes on. */
@Tag("slow")
class SharingTest {
  private static final String ALLOWED = "steppe.consul.allowed-addresses";
  private final URI consul = TestServices.sharedConsul().address();

  @Test
  void aSecondWorkerIsHandedHalfOfTheAgentsWithoutAWrite() {
    List<ConsulRecorder> agents =
        Stream.generate(() -> ConsulRecorder.before(consul)).limit(4).toList();
    try (var rig = new Rig(TestServices.sharedConsul()).withWorker(Map.of())) {
      List<Workload> workloads =
          agents.stream()
              .map(agent ->
                  new Workload(rig, "shared-out", agent.address().toString())
                      .offer("")
                      .awaitHealthy())
              .toList();

      try (var _ = rig.newWorker(Map.of())) {
        eventually()
            .untilAsserted(() ->
                assertThat(
                        rig.jdbc
                            .sql("SELECT count(*) FROM consul_lease GROUP BY holder")
                            .query(Long.class)
                            .list())
                    .containsExactly(2L, 2L));

        assertThat(agents).allMatch(agent -> agent.writes().size() == 1);
        workloads.forEach(Workload::stop);
        workloads.forEach(Workload::awaitApplied);
        assertThat(rig.jdbc.sql("SELECT sum(term) FROM consul_lease").query(Long.class).single())
            .isEqualTo(6);
      }
    } finally {
      agents.forEach(ConsulRecorder::close);
    }
  }

  @Test
  void aWorkersTokenGoesOnlyWhereTheOperatorAllowed() {
    try (var rig = new Rig(TestServices.sharedConsul());
        var vouched = ConsulRecorder.before(consul)) {
      var named = rig.workload("not-allowed").offer("");
      var allowed = new Workload(rig, "allowed", vouched.address().toString()).offer("");

      rig.withWorker(
          Map.of(
              "steppe.consul.token",
              "t",
              ALLOWED,
              "10.0.0.0/8," + vouched.address().getAuthority()));
      allowed.awaitHealthy();
      assertThat(rig.recorder.requests()).isEmpty();
      assertThat(rig.jdbc.sql("SELECT agent FROM consul_lease").query(String.class).list())
          .hasSize(1);

      rig.withWorker(Map.of("steppe.consul.token", "t", ALLOWED, "127.0.0.0/8"));
      named.awaitHealthy();

      List.of(named, allowed).forEach(Workload::stop);
      List.of(named, allowed).forEach(Workload::awaitApplied);
      assertThatThrownBy(() -> rig.newWorker(Map.of(ALLOWED, "10.0.0.0/33")))
          .hasMessageContainingAll(ALLOWED, "10.0.0.0/33");
    }
  }
}

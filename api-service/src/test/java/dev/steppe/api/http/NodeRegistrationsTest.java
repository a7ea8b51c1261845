package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.node.NodeSessions.Credentials;
import dev.steppe.api.service.NodeRegistrations;
import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import dev.steppe.core.consul.Observation;
import dev.steppe.core.consul.StoredForm;
import dev.steppe.core.consul.Write;
import dev.steppe.core.consul.WriteRecord;
import dev.steppe.wire.protocol.Registrations;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a node's sync loop may read and write. */
class NodeRegistrationsTest {
  private static final Registrations.Request ALL = new Registrations.Request(0, Map.of());
  private static final String TROUBLE =
      StoredForm.OBSERVED.write(Observation.NONE.unreachable("made up"));

  private final TestJob app = new TestJob();
  private final NodeRegistrations registrations = TestServer.shared().bean(NodeRegistrations.class);
  private Credentials own;
  private UUID allocation;

  @BeforeEach
  void runAService() {
    app.run(app.file(TestJob.QUICK_UPDATES, "service { name = \"%s\" }".formatted(app.id))).json();
    app.node.obey();
    own = app.node.credentials();
    allocation = registrations.await(own, ALL).changed().getFirst().allocation();
  }

  @Test
  void aNodeNeitherReadsNorWritesAnothersRegistrations() {
    // It names the same Consul agent, from the same address.
    Credentials other =
        TestNode.join(TestServer.shared(), "other-" + app.datacenter, 100).credentials();
    var forged =
        new WriteRecord(
            allocation, "id", app.id, WriteRecord.Action.DEREGISTER, Write.Cause.STOPPED, "", null);
    UUID orphan = UUID.randomUUID();

    assertThat(registrations.await(other, ALL).allocations()).isEmpty();
    assertThatThrownBy(() -> registrations.accept(other, seen(TROUBLE)))
        .hasMessageContaining("not this node's");
    assertThatThrownBy(() ->
            registrations.accept(
                other, new Registrations.News(Map.of(), List.of(forged), Set.of())))
        .hasMessageContaining("not this node's");
    assertThat(
            registrations
                .accept(
                    other, new Registrations.News(Map.of(), List.of(), Set.of(allocation, orphan)))
                .orphans())
        .containsExactly(orphan);
    assertThat(stored()).doesNotContain("made up");

    registrations.accept(own, seen(TROUBLE));
    assertThat(stored()).contains("made up");
  }

  @Test
  void aWrongSecretAndAnEarlierAgentAreRefused() {
    var impostor = new Credentials(own.node(), "wrong", own.generation());
    var earlier = new Credentials(own.node(), own.secret(), own.generation() - 1);

    assertThatThrownBy(() -> registrations.await(impostor, ALL)).hasMessageContaining("secret");
    assertThatThrownBy(() -> registrations.accept(earlier, seen(TROUBLE)))
        .hasMessageContaining("Another agent");
  }

  @Test
  void aMalformedObservationIsRefused() {
    for (String text :
        List.of(
            "",
            "{",
            "{\"format\":1,\"value\":{}}",
            "{\"format\":1,\"value\":null}",
            TROUBLE.replace("\"applied\":\"\"", "\"applied\":null"))) {
      assertThatThrownBy(() -> registrations.accept(own, seen(text)))
          .as(text)
          .hasMessageContaining("is malformed");
    }
  }

  private Registrations.News seen(String observation) {
    return new Registrations.News(Map.of(allocation, observation), List.of(), Set.of());
  }

  private String stored() {
    return registrations.await(own, ALL).changed().getFirst().observation();
  }
}

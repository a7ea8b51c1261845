package dev.steppe.sync;

import static dev.steppe.sync.Rig.eventually;
import static dev.steppe.sync.Workload.READY;
import static dev.steppe.sync.Workload.check;
import static dev.steppe.sync.Workload.service;
import static dev.steppe.sync.Workload.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.sync.sql.DatabaseStore;
import dev.steppe.testing.HealthWatcher.Instance;
import dev.steppe.testing.TestServices;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Entries that others removed or altered, entries that are not ours, and workers that fail. */
class DriftTest {
  private final Rig rig = Rig.shared();

  /** Passes, and Consul will not probe it again. */
  private Workload passing(String name) {
    return rig.workload(name)
        .offer(check("ready", "/", "1000h", "initial_status = 'passing'"))
        .probe()
        .awaitPassing();
  }

  @Test
  void aServiceDeregisteredFromOutsideReturnsWithItsKnownStatus() {
    try (var web = rig.workload("removed").offer(READY).awaitPassing();
        var watcher = web.watch()) {
      web.offer(check("ready", "/", "1000h")).probe().awaitHealthy();
      rig.consul.put("/v1/agent/service/deregister/" + web.serviceId(), "");

      eventually().until(() -> web.log().contains("register | drift | missing from the agent"));
      web.awaitPassing();
      assertThat(watcher.answers().stream().flatMap(List::stream)).allMatch(Instance::passing);
    }
  }

  @Test
  void aServiceRemovedFromTheCatalogAloneReturnsWithItsChecks() {
    try (var web = passing("delisted")) {
      rig.consul.put(
          "/v1/catalog/deregister",
          Map.of("Node", TestServices.sharedConsul().nodeName(), "ServiceID", web.serviceId()));

      eventually().until(() -> web.log().contains("register | drift | missing from the catalog"));
      assertThat(web.instance().checks()).isEqualTo(Map.of("ready", "passing"));
    }
  }

  @Test
  void aRemovedOrReplacedCheckIsRepaired() {
    try (var web = passing("tampered")) {
      rig.consul.put("/v1/agent/check/deregister/" + web.checkId(), "");
      eventually().until(() -> web.log().contains("register | drift | check \"ready\" added"));

      rig.consul.put(
          "/v1/agent/check/register",
          Map.of("ID", web.checkId(), "Name", "ready", "TTL", "1h", "ServiceID", web.serviceId()));
      eventually()
          .until(() -> web.log().contains("register | drift | check \"ready\" added again"));

      assertThat(rig.consul.get("/v1/health/checks/tampered").findValuesAsString("Type"))
          .containsExactly("http");
      assertThat(web.instance().passing()).isTrue();
    }
  }

  @Test
  void ourOrphansAreRemovedAndNobodyElsesEntries() {
    try (var otherCluster = new Rig(TestServices.sharedConsul()).withWorker(Map.of());
        var theirs = otherCluster.workload("f5").offer("").awaitHealthy();
        var ours = rig.workload("f5").offer("").awaitHealthy();
        var neighbour =
            new Workload(rig, "f5", TestServices.sharedConsul().address().toString())
                .offer("")
                .awaitHealthy()) {
      rig.consul.put("/v1/agent/service/register", Map.of("ID", "_nomad-task-f5", "Name", "f5"));
      String copy = ours.serviceId() + "-mirror";
      rig.consul.put("/v1/agent/service/register", Map.of("ID", copy, "Name", "f5"));
      UUID forgotten = UUID.randomUUID();
      String orphan = ours.serviceId().replace(ours.id.toString(), forgotten.toString());
      rig.consul.put("/v1/agent/service/register", Map.of("ID", orphan, "Name", "f5"));

      rig.awaitRounds(10);
      otherCluster.awaitRounds(10);

      assertThat(rig.consul.instances("f5"))
          .extracting(Instance::id)
          .containsExactlyInAnyOrder(
              "_nomad-task-f5", copy, theirs.serviceId(), ours.serviceId(), neighbour.serviceId());
      assertThat(List.of(theirs, ours, neighbour)).allMatch(workload -> workload.log().size() == 1);
      assertThat(
              rig.jdbc
                  .sql("SELECT cause FROM consul_write WHERE allocation_id = ?")
                  .param(forgotten)
                  .query(String.class)
                  .set())
          .containsExactly("orphan");
    }
  }

  @Test
  void aRefusedServiceShowsItsErrorAndHoldsUpNoOther() {
    String good = service("o4-good", "") + task("app", "");
    try (var web =
            rig.workload("o4")
                .submit(service("o4-bad", "meta { consul-owned = 'hunter2' }") + good);
        var other = rig.workload("o4-other").offer("").awaitHealthy()) {
      eventually()
          .untilAsserted(() ->
              assertThat(web.health().errors())
                  .singleElement()
                  .asString()
                  .contains("\"o4-bad\"", "400", "consul-owned", "reserved")
                  .doesNotContain("hunter2"));
      assertThat(web.log()).noneMatch(write -> write.contains("hunter2"));
      assertThat(rig.consul.instances("o4-good")).hasSize(1);
      assertThat(other.health().errors()).isEmpty();
      assertThat(web.health().passingSince()).isNull();

      web.submit(service("o4-bad", "") + good).awaitHealthy();
      assertThat(web.health().errors()).isEmpty();
    }
  }

  @Test
  void aSecondWorkerTakesOverWithoutAWrite() {
    try (var own = new Rig(TestServices.sharedConsul()).withWorker(Map.of());
        var web = own.workload("takeover").offer("tags = ['a'];" + READY).awaitPassing();
        var watcher = web.watch();
        var _ = own.newWorker(Map.of())) {
      own.awaitRounds(3);
      assertThat(term(own)).isEqualTo(1);

      own.stopWorker();
      own.awaitRounds(3);
      assertThat(term(own)).isEqualTo(2);
      assertThat(web.writes()).hasSize(1);

      web.offer("tags = ['b'];" + READY).awaitTags("b");
      assertThat(watcher.fewestPassing()).isEqualTo(1);
    }
  }

  @Test
  void aWorkerThatLostItsLeaseInMidRoundWritesNothingUntilItHasItBack() {
    try (var own = new Rig(TestServices.sharedConsul()).withWorker(Map.of());
        var web = own.workload("fenced").offer("tags = ['a']").awaitHealthy()) {
      // The holder's session is alive, as that of a frozen worker would be.
      own.jdbc
          .sql(
              "UPDATE consul_lease SET holder = gen_random_uuid(), term = 2, expires_at = now() + '1 hour'")
          .update();
      web.offer("tags = ['b']");
      eventually().during(Duration.ofMillis(500)).until(() -> web.writes().size() == 1);

      own.jdbc.sql("UPDATE consul_lease SET expires_at = now()").update();
      web.awaitTags("b");
      assertThat(term(own)).isEqualTo(3);
    }
  }

  @Test
  void theLogForgetsItsOldestWrites() {
    try (var web = rig.workload("logged").offer("tags = ['a']").awaitHealthy()) {
      rig.jdbc
          .sql("SELECT setval('consul_write_id_seq', max(id) + ?) FROM consul_write")
          .param(DatabaseStore.WRITES_KEPT)
          .query()
          .listOfRows();

      web.offer("tags = ['b']").awaitTags("b");

      assertThat(web.log()).containsExactly("register | job_changed | tags +b -a");
    }
  }

  private static long term(Rig rig) {
    return rig.jdbc.sql("SELECT term FROM consul_lease").query(Long.class).single();
  }
}

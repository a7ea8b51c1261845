package dev.steppe.sync;

import static dev.steppe.sync.Rig.eventually;
import static dev.steppe.sync.Workload.READY;
import static dev.steppe.sync.Workload.check;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.testing.TestServices;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With an interval of 1000h, Consul never probes: any status is one that was carried over. */
@Tag("slow")
class CheckEditTest {
  private static final String NEVER = "1000h";

  private final Rig rig = rig();

  Rig rig() {
    return Rig.shared();
  }

  @Test
  void anEditedIntervalOrNameKeepsTheStatus() {
    try (var web = rig.workload("timing").offer(READY).awaitPassing();
        var watcher = web.watch()) {
      String id = web.checkId();

      web.offer(check("ready", "/", NEVER)).probe().awaitHealthy();
      assertThat(web.checkId()).isEqualTo(id);
      web.offer(check("alive", "/", NEVER)).awaitApplied().probe().awaitHealthy();

      assertThat(web.instance().checks()).isEqualTo(Map.of("alive", "passing"));
      assertThat(web.log().subList(1, 4))
          .containsExactly(
              "register | job_changed | check \"ready\" edited",
              "register | job_changed | check \"alive\" added",
              "remove-check | job_changed | check \"ready\" removed");
      assertThat(watcher.fewestPassing()).isEqualTo(1);
    }
  }

  @Test
  void anAddedCheckIsProbedFirst() {
    try (var web = rig.workload("second").offer(READY).awaitPassing();
        var watcher = web.watch()) {
      web.offer(READY + check("deep", "/deep", NEVER));
      rig.awaitRounds(2);
      assertThat(web.writes()).hasSize(1);
      assertThat(web.seen().waiting())
          .containsExactly("Service \"second\": check \"deep\" waits for the node to probe it");

      web.probe().awaitHealthy();

      assertThat(web.instance().checks()).isEqualTo(Map.of("ready", "passing", "deep", "passing"));
      assertThat(web.writes().getLast().json().path("Checks")).hasSize(1);
      assertThat(watcher.fewestPassing()).isEqualTo(1);
    }
  }

  @Test
  void anAddedCheckThatFailsIsNotReportedPassing() {
    try (var web = rig.workload("failing").offer(READY).awaitPassing()) {
      web.offer(READY + check("deep", "/broken", NEVER, "initial_status = 'passing'"))
          .probe()
          .awaitApplied();

      assertThat(web.instance().checks()).containsEntry("deep", "critical");
    }
  }

  @Test
  void aBrokenPathIsUnhealthyAtOnceHoweverLongTheInterval() {
    try (var web = rig.workload("broken").offer(READY).awaitPassing()) {
      web.offer(check("ready", "/broken", NEVER)).probe().awaitApplied();

      assertThat(web.instance().passing()).as("Consul keeps the old status").isTrue();
      assertThat(web.health().version()).isEqualTo(1);
      assertThat(web.health().passingSince()).isNull();
    }
  }

  @Test
  void aRevertPassesWithoutWaitingForConsulsNextProbe() {
    try (var web =
        rig.workload("reverted").offer(check("ready", "/broken", NEVER)).awaitApplied()) {
      web.offer(check("ready", "/", NEVER)).probe().awaitPassing();

      assertThat(web.instance().checks()).isEqualTo(Map.of("ready", "passing"));
    }
  }

  @Test
  void aRepairThatConsulRefusesLeavesTheFailingCheckInPlace() {
    try (var web =
        rig.workload("unrepaired").offer(check("ready", "/broken", NEVER)).awaitApplied()) {
      web.offer("meta { consul-owned = 'x' };" + check("ready", "/", NEVER)).probe();
      eventually().until(() -> !web.health().errors().isEmpty());

      assertThat(web.instance().checks()).isEqualTo(Map.of("ready", "critical"));
    }
  }

  @Test
  void aFailingCheckThatWillOnlyWarnIsNeverTakenAway() {
    try (var web = rig.workload("warning").offer(check("ready", "/broken", NEVER)).awaitApplied()) {
      web.offer(check("ready", "/busy", NEVER)).probe().awaitApplied();

      assertThat(web.log()).noneMatch(write -> write.startsWith("remove-check"));
    }
  }

  @Test
  void oneFailedProbeDoesNotGetPastAThreshold() {
    try (var web = rig.workload("tolerant").offer(READY).awaitPassing()) {
      web.offer(check("ready", "/broken", "1h", "failures_before_critical = 3")).probe();
      rig.awaitRounds(2);
      assertThat(web.writes()).hasSize(1);

      web.probe(Instant.now().minus(Duration.ofHours(2))).awaitApplied();
      assertThat(web.writes()).hasSize(2);
    }
  }

  @Test
  void aCheckOfAnotherTypeIsInBeforeTheOldOneLeaves() {
    try (var web = rig.workload("retyped").offer(READY).awaitPassing();
        var watcher = web.watch()) {
      web.offer("check {; name = 'ready'; type = 'tcp'; interval = '1000h'; timeout = '1s'; }");
      rig.awaitRounds(2);
      assertThat(web.writes()).hasSize(1);

      web.probe().awaitHealthy();

      assertThat(rig.consul.get("/v1/health/checks/retyped").findValuesAsString("Type"))
          .containsExactly("tcp");
      assertThat(watcher.fewestPassing()).isEqualTo(1);
    }
  }

  @Test
  void aNewPortIsNotAdvertisedWithAStatusThatItHasNotEarned() {
    String group =
        "network {; port 'http' {}; port 'admin' { static = %d }; }; service {; name = 'moved'; port = '%s'; %s };"
            + Workload.task("app", "");
    int admin = TestServices.freePort();
    try (var web =
        rig.workload("moved").submit(group.formatted(admin, "http", READY)).awaitPassing()) {
      String id = web.instance().id();
      web.submit(group.formatted(admin, "admin", check("ready", "/", NEVER)));
      rig.awaitRounds(2);
      assertThat(web.instance().port()).isEqualTo(Workload.PORT);

      web.submit(group.formatted(admin, "admin", check("ready", "/broken", NEVER))).probe();
      rig.awaitRounds(2);
      assertThat(web.instance().port()).isEqualTo(Workload.PORT);
      assertThat(web.seen().waiting()).singleElement().asString().contains("address");

      web.submit(group.formatted(admin, "admin", check("ready", "/", NEVER)));
      web.probe().awaitApplied();

      assertThat(web.instance().port()).isEqualTo(admin);
      assertThat(web.instance().id()).isEqualTo(id);
    }
  }

  @Test
  void maintenanceModeAndOthersChecksSurviveAnEdit() {
    try (var web = rig.workload("maintained").offer(READY).awaitPassing()) {
      rig.consul.put("/v1/agent/service/maintenance/" + web.serviceId() + "?enable=true", "");
      String theirs = web.serviceId() + "-theirs";
      rig.consul.put(
          "/v1/agent/check/register",
          Map.of("ID", theirs, "Name", "theirs", "TTL", "1h", "ServiceID", web.serviceId()));

      web.offer("tags = ['new'];" + check("alive", "/", NEVER)).probe().awaitHealthy();

      eventually()
          .untilAsserted(() ->
              assertThat(web.instance().checks())
                  .containsOnlyKeys("alive", "theirs", "Service Maintenance Mode"));
    }
  }
}

package dev.steppe.sync;

import static dev.steppe.sync.Rig.eventually;
import static dev.steppe.sync.Workload.READY;
import static dev.steppe.sync.Workload.check;
import static dev.steppe.sync.Workload.service;
import static dev.steppe.sync.Workload.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.testing.HealthWatcher.Instance;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What is registered, and that each edit costs the least write. */
class RegistrationTest {
  private final Rig rig = rig();

  Rig rig() {
    return Rig.shared();
  }

  @Test
  void aNewServiceArrivesWithItsChecksAndIsNeverBrieflyPassing() {
    try (var web = rig.workload("f9");
        var watcher = web.watch()) {
      web.offer(check("ready", "/broken", "1s")).awaitApplied();
      eventually()
          .until(
              () -> web.seen().entries().getFirst().checks().getFirst().output().contains("500"));

      assertThat(web.writes()).hasSize(1);
      assertThat(web.health().passingSince()).isNull();
      assertThat(watcher.latest()).hasSize(1);
      assertThat(watcher.answers().stream().flatMap(List::stream)).noneMatch(Instance::passing);
    }
  }

  @Test
  void theSameJobFiveTimesWritesNothing() {
    String body =
        READY
            + "check {; name = 'disk'; type = 'script'; command = 'df'; task = 'app'; interval = '30s'; timeout = '1s'; }";
    try (var web = rig.workload("f1").offer(body).awaitApplied()) {
      String script =
          web.seen().entries().getFirst().checks().stream()
              .filter(check -> check.name().equals("disk"))
              .findFirst()
              .orElseThrow()
              .id();
      rig.consul.put("/v1/agent/check/update/" + script, Map.of("Status", "passing"));
      Instant since = web.awaitPassing().health().passingSince();

      try (var watcher = web.watch()) {
        for (int run = 0; run < 5; run++) {
          assertThat(web.offer(body).health().passingSince()).isEqualTo(since);
          rig.awaitRounds(1);
        }
        assertThat(web.writes())
            .singleElement()
            .satisfies(write -> assertThat(write.body()).contains("\"TTL\":\"61000ms\""));
        assertThat(watcher.fewestPassing()).isEqualTo(1);
      }
    }
  }

  @Test
  void tagMetaAndWeightEditsLeaveTheChecksAlone() {
    try (var web = rig.workload("f2").offer("tags = ['a', 'b'];" + READY).awaitPassing();
        var watcher = web.watch()) {
      Instant since = web.health().passingSince();

      web.offer("tags = ['a', 'c'];" + READY).awaitTags("a", "c");
      String edited = "tags = ['c', 'a']; meta { owner = 'ops' }; weights { passing = 5 };";
      web.offer(edited + READY).awaitHealthy();
      web.offer(edited + check("ready", "/", "1s", "check_restart { limit = 3 }")).awaitHealthy();

      assertThat(web.instance().meta()).isEqualTo(Map.of("owner", "ops"));
      assertThat(web.log())
          .containsExactly(
              "register | started | instance started",
              "register | job_changed | tags +c -b",
              "register | job_changed | meta, weights");
      assertThat(web.writes().subList(1, 3)).noneMatch(write -> write.json().has("Checks"));
      assertThat(web.health().passingSince()).isEqualTo(since);
      assertThat(watcher.fewestPassing()).isEqualTo(1);
    }
  }

  @Test
  void promotionSwapsTagsAndMetaUnderTheSameId() {
    String body =
        "tags = ['live']; canary_tags = ['canary']; meta { v = '1' }; canary_meta { v = 'next' };"
            + READY;
    try (var web = rig.workload("f3").asCanary().offer(body).awaitPassing();
        var watcher = web.watch()) {
      Instance canary = web.instance();
      assertThat(canary.tags()).containsExactly("canary");
      assertThat(canary.meta()).containsEntry("v", "next");

      web.promote().awaitTags("live");

      assertThat(web.instance().id()).isEqualTo(canary.id());
      assertThat(web.instance().meta()).containsEntry("v", "1");
      assertThat(web.writes()).hasSize(2);
      assertThat(watcher.fewestPassing()).isEqualTo(1);
    }
  }

  @Test
  void whatConsulAddsIsNoDrift() {
    String group =
        service("f4-v4", "tagged_addresses { public = '192.0.2.1:443' }")
            + service(
                "f4-v6", "address = '2001:db8::1'; tagged_addresses { other = '2001:db8::2' }")
            + service("f4-name", "address = 'web.example'")
            + "service { name = 'f4-no-port' };";
    try (var web = rig.workload("f4").submit(group + task("app", "")).awaitHealthy()) {
      rig.awaitRounds(10);

      assertThat(addresses("f4-v4").propertyNames()).contains("public", "lan_ipv4", "wan_ipv4");
      assertThat(addresses("f4-v4").at("/public/Port").asInt()).isEqualTo(443);
      assertThat(addresses("f4-v6").propertyNames()).contains("other", "lan_ipv6");
      assertThat(web.writes()).hasSize(4);
    }
  }

  private JsonNode addresses(String service) {
    return rig.consul.get("/v1/health/service/" + service).at("/0/Service/TaggedAddresses");
  }

  @Test
  void tasksWithAlikeNamesKeepTheirOwnServices() {
    String group =
        task("web", service("side-f6", "") + service("f6", ""))
            + task("web-side", service("f6", ""));
    try (var web = rig.workload("f6").submit(group).awaitHealthy()) {
      rig.awaitRounds(10);

      assertThat(rig.consul.instances("f6")).hasSize(2);
      assertThat(rig.consul.instances("side-f6")).hasSize(1);
      assertThat(web.writes()).hasSize(3);
    }
  }

  @Test
  void consulProbesWithEveryOptionOfACheck() {
    String body =
        check(
                "post",
                "/options",
                "1s",
                "method = 'POST'; body = 'hello'; header { X-Probe = ['${NOMAD_JOB_ID}'] }",
                "success_before_passing = 1; failures_before_critical = 2; notes = 'Ask ops.'")
            + check("busy", "/busy", "1s", "on_update = 'ignore_warnings'")
            + "check {; name = 'tcp'; type = 'tcp'; interval = '1s'; timeout = '10s'; };"
            + "check {; name = 'grpc'; type = 'grpc'; grpc_service = 'orders'; grpc_use_tls = true; tls_skip_verify = true;"
            + "interval = '1s'; timeout = '1s'; on_update = 'ignore'; };";
    try (var web = rig.workload("options").offer(body).awaitHealthy()) {
      eventually()
          .untilAsserted(() ->
              assertThat(web.instance().checks())
                  .isEqualTo(
                      Map.of(
                          "post",
                          "passing",
                          "busy",
                          "warning",
                          "tcp",
                          "passing",
                          "grpc",
                          "critical")));
      rig.awaitRounds(2);

      assertThat(Workload.REQUESTS).contains("POST /options options hello");
      assertThat(rig.consul.get("/v1/health/checks/options").toString())
          .contains("Ask ops. [steppe:", "\"Type\":\"grpc\"");
      assertThat(web.writes()).hasSize(1);
    }
  }

  @Test
  void anInitialStatusIsShownButProvesNothing() {
    try (var web =
        rig.workload("initial")
            .offer(check("ready", "/", "1000h", "initial_status = 'passing'"))
            .awaitApplied()) {
      assertThat(web.instance().passing()).isTrue();
      assertThat(web.health().passingSince()).isNull();

      web.probe().awaitHealthy();
    }
  }

  @Test
  void aServiceLeavesForARestartAndForGoodAtTheStop() {
    try (var web = rig.workload("o1").offer(READY).awaitPassing()) {
      assertThat(web.health().registeredBy()).containsExactly("");

      web.enter(Phase.STOPPING).awaitApplied();
      assertThat(rig.consul.instances("o1")).isEmpty();
      assertThat(web.health().registeredBy()).isEmpty();

      web.enter(Phase.RUNNING).awaitPassing();
      assertThat(web.writes().getLast().body())
          .as("its old health does not come back with it")
          .doesNotContain("Status");

      web.stop();
      web.awaitApplied();
      rig.awaitRounds(2);
      assertThat(rig.consul.instances("o1")).isEmpty();
      assertThat(web.log()).hasSize(4).last().asString().startsWith("deregister | stopped");
    }
  }

  @Test
  void aRenamedServiceArrivesPassingBeforeTheOldNameLeaves() {
    try (var web = rig.workload("old-name").offer(READY).awaitPassing();
        var successor = rig.consul.watch("new-name")) {
      web.submit(service("new-name", READY) + task("app", ""));
      rig.awaitRounds(2);
      assertThat(web.instance().passing()).isTrue();

      web.probe().awaitHealthy();

      assertThat(rig.consul.instances("old-name")).isEmpty();
      assertThat(web.log().subList(1, 3))
          .extracting(line -> line.substring(0, line.indexOf(' ')))
          .containsExactly("register", "deregister");
      assertThat(successor.answers().stream().flatMap(List::stream))
          .isNotEmpty()
          .allMatch(Instance::passing);
    }
  }
}

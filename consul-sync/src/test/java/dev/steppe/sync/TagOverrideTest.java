package dev.steppe.sync;

import static dev.steppe.sync.Rig.eventually;
import static dev.steppe.sync.Workload.READY;
import static dev.steppe.sync.Workload.check;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.steppe.core.cluster.TaskState.Phase;
import dev.steppe.testing.HealthWatcher.Instance;
import dev.steppe.testing.TestServices;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TagOverrideTest {
  private static final String SHARED = "enable_tag_override = true;";

  private final Rig rig = rig();

  Rig rig() {
    return Rig.shared();
  }

  enum Route {
    AGENT,
    CATALOG
  }

  @AfterEach
  void openTheTap() {
    rig.recorder.gate(path -> true);
  }

  private void retag(Workload web, Route route, String... tags) {
    switch (route) {
      case AGENT -> rig.consul.setTagsThroughAgent(web.serviceId(), List.of(tags));
      case CATALOG -> rig.consul.setTagsThroughCatalog(web.serviceId(), List.of(tags));
    }
  }

  @ParameterizedTest
  @EnumSource
  void outsideEditsSurviveWhileTheJobsOwnApply(Route route) {
    String original = SHARED + "tags = ['a', 'b', 'gone'];" + READY;
    try (var web = rig.workload("f7-" + route).offer(original).awaitPassing();
        var watcher = web.watch()) {
      retag(web, route, "a", "b", "primary");
      web.offer(original);
      try (var _ = rig.workload("unrelated-" + route).offer("").awaitHealthy()) {
        web.awaitTags("a", "b", "primary");
      }
      assertThat(web.writes()).hasSize(route == Route.CATALOG ? 2 : 1);

      web.offer(SHARED + "tags = ['a', 'b', 'gone']; meta { v = '2' };" + READY).awaitHealthy();
      web.awaitTags("a", "b", "primary");
      web.offer(SHARED + "tags = ['a', 'c', 'gone'];" + check("ready", "/", "1000h")).probe();
      web.awaitTags("a", "c", "primary");

      assertThat(web.seen().entries().getFirst().outsideTags()).containsExactly("primary");
      assertThat(web.seen().entries().getFirst().removedTags()).containsExactly("gone");
      assertThat(
              watcher.answers().stream()
                  .map(List::getFirst)
                  .dropWhile(one -> !one.tags().contains("primary")))
          .isNotEmpty()
          .allMatch(one -> one.tags().contains("primary") && !one.tags().contains("gone"));
      assertThat(watcher.fewestPassing()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void outsideTagsSurvivePromotion(Route route) {
    try (var web =
        rig.workload("promoted-" + route)
            .asCanary()
            .offer(SHARED + "tags = ['live']; canary_tags = ['canary']")
            .awaitHealthy()) {
      retag(web, route, "canary", "watched");
      web.promote().awaitTags("live", "watched");
    }
  }

  @Test
  void editsOnAllThreeSidesWhileTheWorkerIsDownAreAllKept() {
    try (var web = rig.workload("three-way").offer(SHARED + "tags = ['a', 'b']").awaitHealthy()) {
      rig.whileWorkerIsDown(() -> {
        retag(web, Route.AGENT, "a", "b", "agent");
        retag(web, Route.CATALOG, "a", "b", "catalog");
        web.offer(SHARED + "tags = ['a', 'job']");
      });

      web.awaitTags("a", "agent", "catalog", "job");
    }
  }

  @Test
  void outsideTagsComeBackAfterARestartOfTheTask() {
    try (var web = rig.workload("restarted").offer(SHARED + "tags = ['a']").awaitHealthy()) {
      retag(web, Route.AGENT, "primary");
      web.awaitTags("primary");

      web.enter(Phase.STOPPING).awaitApplied();
      web.enter(Phase.RUNNING).awaitHealthy().awaitTags("primary");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anEditThatIsFirstSeenAsTheTaskStopsComesBackToo(Route route) {
    try (var web = rig.workload("late-" + route).offer(SHARED + "tags = ['a']").awaitHealthy()) {
      rig.whileWorkerIsDown(() -> {
        retag(web, route, "primary");
        web.enter(Phase.STOPPING);
      });

      web.awaitApplied().enter(Phase.RUNNING).awaitHealthy().awaitTags("primary");
    }
  }

  @Test
  void outsideTagsStayWithTheirPortAsANamesakeComesAndGoes() {
    int admin = TestServices.freePort();
    String group =
        "network {; port 'http' {}; port 'admin' { static = %d }; };".formatted(admin)
            + Workload.task("app", "");
    String onHttp = Workload.service("twins", SHARED);
    String onAdmin = onHttp.replace("'http'", "'admin'");
    try (var web = rig.workload("twins").submit(group + onHttp).awaitHealthy()) {
      rig.whileWorkerIsDown(() -> {
        retag(web, Route.CATALOG, "primary");
        web.submit(group + onHttp + onAdmin);
      });
      web.awaitHealthy();

      assertThat(rig.consul.instances("twins"))
          .extracting(Instance::port, Instance::tags)
          .containsExactlyInAnyOrder(
              tuple(Workload.PORT, List.of("primary")), tuple(admin, List.of()));
      web.submit(group + onHttp).awaitHealthy().awaitTags("primary");
    }
  }

  @Test
  void theCatalogIsReadFromTheLeaderAsAFollowersOldTagsWouldPassForAnEdit() {
    rig.recorder.gate(path -> !path.startsWith("/v1/catalog/") || path.contains("?leader"));
    try (var web = rig.workload("led").offer(SHARED + "tags = ['a']").awaitHealthy()) {
      web.offer(SHARED + "tags = ['b']").awaitTags("b");
    }
  }

  @Test
  void aTagsOnlyEditThroughTheAgentGetsItsOtherFieldsBack() {
    try (var web =
        rig.workload("wiped").offer(SHARED + "tags = ['a']; meta { v = '1' }").awaitHealthy()) {
      rig.consul.put(
          "/v1/agent/service/register",
          Map.of("ID", web.serviceId(), "Name", "wiped", "Tags", List.of("a", "x")));

      web.awaitTags("a", "x");
      assertThat(web.instance().port()).isEqualTo(Workload.PORT);
      assertThat(web.instance().meta()).containsEntry("v", "1");
    }
  }

  @Test
  void anEditBetweenARoundsReadAndItsWriteIsNotLost() {
    try (var web = rig.workload("raced").offer(SHARED + "tags = ['a']").awaitHealthy()) {
      var edited = new AtomicBoolean();
      rig.recorder.gate(path -> {
        if (path.equals("/v1/agent/service/" + web.serviceId()) && !edited.getAndSet(true)) {
          retag(web, Route.CATALOG, "a", "late");
        }
        return true;
      });

      web.offer(SHARED + "tags = ['b']").awaitTags("b", "late");
    }
  }

  @Test
  void theJobsTagEditWaitsWhileTheCatalogCannotBeRead() {
    try (var web = rig.workload("blind").offer(SHARED + "tags = ['a']").awaitHealthy()) {
      rig.recorder.gate(path -> !path.startsWith("/v1/catalog/"));
      rig.awaitRounds(1);
      retag(web, Route.CATALOG, "a", "unseen");
      web.offer(SHARED + "tags = ['b']");
      eventually().until(() -> web.seen().waiting().toString().contains("catalog"));
      assertThat(web.writes()).hasSize(1);

      openTheTap();
      rig.wake();
      web.awaitTags("b", "unseen");
    }
  }

  @ParameterizedTest
  @EnumSource
  void withoutTheFlagOutsideEditsArePutRight(Route route) {
    try (var web = rig.workload("ours-" + route).offer("tags = ['a']").awaitHealthy()) {
      retag(web, route, "theirs");

      web.awaitTags("a");
      eventually()
          .untilAsserted(() ->
              assertThat(web.log())
                  .hasSize(2)
                  .last()
                  .asString()
                  .startsWith("register | drift | tags"));
    }
  }
}

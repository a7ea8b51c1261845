package dev.steppe.core.plan;

import static dev.steppe.core.plan.Forecasts.plan;
import static dev.steppe.core.simulation.JobSpec.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Allocation;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.schedule.Command;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.jobspec.job.Copy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConsulEffectsTest {

  private final JobSpec web = service("web").count(2).tags("a", "b");
  private final Scenario cluster = Scenario.withNodes(3).running(web);

  @Test
  void anEditInPlaceUpdatesTheRegistrationsThatThereAre() {
    assertThat(effects(plan(cluster, web.tags("a", "c").set("service/meta", "team", "x"))))
        .containsExactly("update 2 instances of \"web\": add tag c, change meta, remove tag b");
  }

  @Test
  void aChangeThatConsulDoesNotSeeHasNoEffect() {
    assertThat(plan(cluster, web.task("", "kill_timeout", "9s")).consul()).isEmpty();
  }

  @Test
  void aCanaryAppearsAndGetsTheRegularTagsAtPromotion() {
    JobSpec next =
        web.image("web:2").canaries(1).set("service", "canary_tags", List.of("a", "new"));

    assertThat(effects(plan(cluster, next)))
        .containsExactly(
            "register 2 instances of \"web\"",
            "update 1 instance of \"web\": add tag b, remove tag new",
            "deregister 2 instances of \"web\"");
  }

  @Test
  void movingToSteppesOwnCatalogTakesTheServiceOutOfConsul() {
    assertThat(effects(plan(cluster, web.set("service", "provider", "nomad"))))
        .containsExactly("deregister 2 instances of \"web\"");
  }

  @Test
  void outsideTagsAreLostToAReplacementButNotToAnEdit() {
    assertThat(effects(withOutsideTag(web.image("web:2"))))
        .contains("lose outside tags on 1 instance of \"web\": primary");
    assertThat(effects(withOutsideTag(web.tags("c")))).noneMatch(line -> line.contains("primary"));
  }

  @Test
  void outsideTagsAreLostToARenameOfTheService() {
    assertThat(effects(withOutsideTag(web.set("service", "name", "shop"))))
        .contains("lose outside tags on 1 instance of \"web\": primary");
  }

  @Test
  void aValueThatANodeReportedIsShownAsItsReference() {
    JobSpec quiet =
        service("web").task("service", "name", "api").task("service/meta", "key", "${KEY}");
    Scenario keyed = Scenario.withNodes(1).running(quiet);
    String task = quiet.toJob().groups().getFirst().tasks().getFirst().name();
    List<Allocation> reporting =
        keyed.live().stream()
            .map(each ->
                each.withReport(
                    Copy.with(
                        each.report(), Report::variables, Map.of(task, Map.of("KEY", "hunter2")))))
            .toList();

    Plan plan =
        Planner.plan(
                keyed.state().withAllocations(reporting),
                new Command.Submit(quiet.task("service", "tags", List.of("${KEY}")).toJob()),
                keyed.world().fleet(),
                keyed.world().context(),
                Map::of)
            .plan();

    assertThat(effects(plan)).containsExactly("update 1 instance of \"api\": add tag ${KEY}");
  }

  private Plan withOutsideTag(JobSpec next) {
    return Planner.plan(
            cluster.state(),
            new Command.Submit(next.toJob()),
            cluster.world().fleet(),
            cluster.world().context(),
            () -> Map.of(cluster.liveIds().getFirst(), Map.of("web", List.of("primary"))))
        .plan();
  }

  private static List<String> effects(Plan plan) {
    return plan.consul().stream().map(ConsulEffect::describe).toList();
  }
}

package dev.steppe.core.plan;

import static dev.steppe.core.plan.Forecasts.plan;
import static dev.steppe.core.plan.Forecasts.steps;
import static dev.steppe.core.simulation.JobSpec.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.core.cluster.Intent;
import dev.steppe.core.cluster.Node;
import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.core.plan.Plan.Verdict;
import dev.steppe.core.simulation.JobSpec;
import dev.steppe.core.simulation.Scenario;
import dev.steppe.jobspec.diff.DiffType;
import dev.steppe.jobspec.diff.TaskDiff;
import dev.steppe.jobspec.job.Change;
import dev.steppe.jobspec.job.Copy;
import dev.steppe.jobspec.job.Effect;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Labels, counts and the verdict come from one decision, and each action names its fields. */
class ReasonsTest {

  private final JobSpec web = service("web").count(2);

  @Test
  void anUnchangedJobPlansNothing() {
    Plan plan = plan(Scenario.withNodes(2).running(web), web);

    assertThat(plan.verdict()).isEqualTo(Plan.Verdict.NO_CHANGE);
    assertThat(plan.diff().type()).isEqualTo(DiffType.NONE);
    assertThat(plan.totals().describe()).isEqualTo("2 unchanged");
    assertThat(plan.rollout().waves()).isEmpty();
    assertThat(plan.consul()).isEmpty();
  }

  @Test
  void droppingADatacenterReplacesOnlyWhatRunsThere() {
    var cluster = Scenario.withNodes(1);
    cluster.addNode("dc2");
    cluster.running(web.datacenters("dc1", "dc2"));

    Plan plan = plan(cluster, web.datacenters("dc1"));

    assertThat(plan.totals().describe()).isEqualTo("1 replaced, 1 updated in place");
    assertThat(steps(plan))
        .filteredOn(step -> step.kind() == Step.Kind.REPLACE)
        .extracting(Step::describe)
        .containsExactly(
            "replace web.web[1] on node01 (its node no longer qualifies: job.datacenters)");
  }

  @Test
  void anIdentitysAudienceIsDestructiveInLabelAndCount() {
    JobSpec named = web.task("identity", "name", "vault");

    Plan plan =
        planEdit(
            named.task("identity", "aud", List.of("a")),
            named.task("identity", "aud", List.of("b")));

    assertThat(task(plan).effect()).isEqualTo(Effect.REPLACE);
    assertThat(plan.totals().describe()).isEqualTo("2 replaced");
  }

  @Test
  void flippingAVolumesReadOnlyIsShownAndDestructive() {
    JobSpec mounted =
        web.set("volume \"data\"", "type", "host").set("volume \"data\"", "source", "d");
    var cluster = Scenario.withNodes(1);
    Node node = cluster.world().node(cluster.node(1));
    var volumes = Map.of("d", new NodeProfile.HostVolume("/srv/d", false));
    cluster.change(node.withProfile(Copy.with(node.profile(), NodeProfile::hostVolumes, volumes)));
    cluster.running(mounted);

    Plan plan = plan(cluster, mounted.set("volume \"data\"", "read_only", true));

    assertReplacedBecauseOf(plan, "volume[\"data\"].read_only");
  }

  @Test
  void anUpstreamsNewPortReplacesTheInstance() {
    String upstream = "service/connect/sidecar_service/proxy/upstreams";
    JobSpec meshed = web.set("network", "mode", "bridge").set(upstream, "destination_name", "db");
    var cluster = Scenario.withNodes(1);
    cluster.change(ableToRunSidecars(cluster.world().node(cluster.node(1))));
    cluster.running(meshed.set(upstream, "local_bind_port", 5432));

    Plan plan = plan(cluster, meshed.set(upstream, "local_bind_port", 6432));

    assertThat(plan.totals().describe()).isEqualTo("2 replaced");
    assertThat(steps(plan).getFirst().reason().describe()).endsWith("local_bind_port");
  }

  @Test
  void aChangeInPlaceIsLabelledAndCountedSo() {
    Plan plan = planEdit(web, web.task("logs", "max_files", 3).task("", "kill_signal", "SIGINT"));

    assertThat(task(plan).effect()).isEqualTo(Effect.IN_PLACE);
    assertThat(plan.totals().describe()).isEqualTo("2 updated in place");
  }

  @Test
  void swappingTwoTemplatesIsNoChange() {
    String first = "template {\ndata = \"a\"\ndestination = \"a\"\n}\n";
    String second = "template {\ndata = \"b\"\ndestination = \"b\"\n}\n";
    var cluster = Scenario.withNodes(2).running(web);
    cluster.order(
        Forecasts.submit(web.toString().replace("config {", first + second + "config {")));

    Plan plan =
        plan(
            cluster,
            Forecasts.submit(web.toString().replace("config {", second + first + "config {")));

    assertThat(plan.verdict()).isEqualTo(Verdict.NO_CHANGE);
  }

  @Test
  void jobMetaIsNamedAsTheCauseInThePlanAndInHistory() {
    var cluster = Scenario.withNodes(2).running(web.job("meta", "owner", "a"));
    Plan plan = plan(cluster, web.job("meta", "owner", "b"));

    cluster.running(web.job("meta", "owner", "b"));

    assertReplacedBecauseOf(plan, "job.meta[\"owner\"]");
    assertThat(cluster.live().getFirst().intent().reasonFor(Intent.Event.Kind.PLACED))
        .contains(steps(plan).getFirst().reason());
  }

  @Test
  void onlyTheFieldsThatForceAReplacementAreNamed() {
    Plan plan = planEdit(web, web.image("web:2").tags("blue"));

    assertReplacedBecauseOf(plan, "task[\"app\"].env[\"IMAGE\"]");
  }

  @Test
  void anyChangeExitsOneAndDurationsAreReadable() {
    Plan inPlace = planEdit(web, web.task("", "kill_timeout", "6s"));
    Plan storedOnly = planEdit(web, web.job("", "priority", 60));

    assertThat(inPlace.verdict()).isEqualTo(Plan.Verdict.CHANGES);
    assertThat(storedOnly.verdict()).isEqualTo(Plan.Verdict.CHANGES);
    assertThat(inPlace.group("web").changes())
        .extracting(Change::describe)
        .containsExactly("task[\"app\"].kill_timeout: 5s => 6s");
  }

  @Test
  void aChangedSecretIsShownAsChangedAndNeverSpelledOut() {
    Plan plan =
        planEdit(
            web.task("env", "DB_PASSWORD", "hunter2"), web.task("env", "DB_PASSWORD", "swordfish"));

    assertReplacedBecauseOf(plan, "task[\"app\"].env[\"DB_PASSWORD\"]");
    assertThat(plan.toString()).doesNotContain("hunter2", "swordfish");
  }

  private static Plan planEdit(JobSpec before, JobSpec after) {
    return plan(Scenario.withNodes(2).running(before), after);
  }

  private static Node ableToRunSidecars(Node node) {
    var healthy = new NodeProfile.Driver(true, "Healthy");
    return node.withProfile(
        Copy.with(
            node.profile(), NodeProfile::drivers, Map.of("raw_exec", healthy, "docker", healthy)));
  }

  private static TaskDiff task(Plan plan) {
    return plan.diff().groups().getFirst().tasks().getFirst();
  }

  private static void assertReplacedBecauseOf(Plan plan, String field) {
    assertThat(plan.totals().describe()).isEqualTo("2 replaced");
    assertThat(steps(plan)).extracting(step -> step.reason().fields()).containsOnly(List.of(field));
    assertThat(plan.group("web").changes()).extracting(Change::path).contains(field);
  }
}

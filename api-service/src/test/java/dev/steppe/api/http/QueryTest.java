package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.wire.cluster.MembersResponse;
import dev.steppe.wire.cluster.SearchResponse;
import dev.steppe.wire.job.DispatchResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class QueryTest {

  @Test
  void aBlockingQueryAnswersOnceTheJobChanges() {
    var app = new TestJob();
    app.deploy(app.file());
    long seen = Api.get(app.path).index();

    var waiting =
        CompletableFuture.supplyAsync(() -> {
          Api.Reply reply = Api.get(app.path + "?stale=&index=" + seen);
          while (reply.json().path("Version").asInt() == 0) {
            reply = Api.get(app.path + "?stale&wait=1h&index=" + reply.index());
          }
          return reply;
        });
    long changedAt = app.run(app.release("r2")).index();

    assertThat(changedAt).isGreaterThan(seen);
    assertThat(waiting.join().index()).isGreaterThanOrEqualTo(changedAt);
  }

  @Test
  void aBlockingQueryWaitsOutItsTimeWhenNothingChanges() {
    Api.Reply first = Api.get("/v1/job/never-run/allocations");
    long started = System.nanoTime();

    Api.Reply second = Api.get("/v1/job/never-run/allocations?wait=0.25s&index=" + first.index());

    assertThat(Duration.ofNanos(System.nanoTime() - started))
        .isGreaterThanOrEqualTo(Duration.ofMillis(250));
    assertThat(second.index()).isPositive().isEqualTo(first.index());
    assertThat(second.json()).isEmpty();
  }

  @Test
  void aDeploymentsWatcherIsNotAnsweredForOtherChangesOfItsJob() {
    var app = new TestJob();
    String deployment = "/v1/deployment/" + app.deploy(app.file()).path("DeploymentID").asString();
    long seen = Api.get(deployment).index();
    Api.put("/v1/allocation/" + app.wanted().getFirst() + "/stop", "").json();
    long started = System.nanoTime();

    Api.Reply reply = Api.get(deployment + "?wait=250ms&index=" + seen);

    assertThat(Duration.ofNanos(System.nanoTime() - started))
        .isGreaterThanOrEqualTo(Duration.ofMillis(250));
    assertThat(reply.index()).isEqualTo(seen);
    assertThat(Api.get(deployment + "?index=" + (seen - 1)).index()).isEqualTo(seen);
  }

  @Test
  void aMissingJobHasEmptyListsNoDeploymentAndCanBeStopped() {
    assertThat(Api.get("/v1/job/never-run/evaluations").text()).isEqualTo("[]");
    assertThat(Api.get("/v1/job/never-run/deployments").text()).isEqualTo("[]");
    assertThat(Api.get("/v1/job/never-run/deployment").text()).isEqualTo("null");
    assertThat(
            Api.delete("/v1/job/never-run?purge=&global=false&eval_priority=0")
                .json()
                .path("EvalID")
                .asString())
        .isEmpty();
  }

  @Test
  void pagesCoverAListOnceAndStartWithTheExactId() {
    var app = new TestJob();
    List<String> ids =
        Stream.of("", "-a", "-b", "-é", "/c").map(suffix -> app.id + suffix).toList();
    ids.reversed().forEach(id -> app.run(app.file("", "count = 0").replace(app.id, id)).json());

    List<String> seen = new ArrayList<>();
    Optional<String> token = Optional.of("");
    while (token.isPresent()) {
      Api.Reply page =
          Api.get(
              "/v1/jobs?namespace=*&per_page=2&prefix=" + app.id + "&next_token=" + token.get());
      assertThat(page.json().size()).isBetween(1, 2);
      seen.addAll(Api.each(page.json(), "ID"));
      token = page.headers().firstValue("X-Nomad-NextToken");
    }

    assertThat(seen).isEqualTo(ids);
    assertThat(Api.each(Api.get("/v1/jobs?reverse=true&prefix=" + app.id).json(), "ID"))
        .isEqualTo(ids.reversed());
  }

  @ParameterizedTest
  @ValueSource(strings = {"team/web", "a%2Fb", "a;b+c?d#e", "größe"})
  void aJobsIdMayHoldAnyPunctuation(String name) {
    var app = new TestJob(name);
    app.run(app.file()).json();

    assertThat(app.read("").path("ID").asString()).isEqualTo(app.id);
    assertThat(app.read("/allocations")).hasSize(2);
  }

  @Test
  void aDispatchedChildIsFoundWithItsSlashUnescaped() {
    var app = new TestJob();
    JsonNode registered =
        app.run(app.file("type = \"batch\"\nparameterized { meta_required = [\"who\"] }", ""))
            .json();
    assertThat(registered.path("EvalID").asString()).isEmpty();
    Api.put(app.path + "/dispatch", Map.of()).isRefused(400, "who");

    var request = Map.of("Meta", Map.of("who", "ops"), "Payload", "aGk=");
    var first =
        Api.put(app.path + "/dispatch?idempotency_token=once", request).as(DispatchResponse.class);
    var again =
        Api.put(app.path + "/dispatch?idempotency_token=once", request).as(DispatchResponse.class);

    assertThat(again.dispatchedJobId())
        .isEqualTo(first.dispatchedJobId())
        .startsWith(app.id + "/dispatch-");
    assertThat(again.evalId()).isEmpty();
    assertThat(Api.get("/v1/job/" + first.dispatchedJobId()).json().path("Payload").asString())
        .isEqualTo("aGk=");
    assertThat(Api.get("/v1/job/" + first.dispatchedJobId() + "/allocations").json()).hasSize(1);
    assertThat(app.read("/summary").at("/Children/Running").asInt()).isOne();
    String filter = Api.escape("ParentID == \"\" and ParameterizedJob is not nil");
    assertThat(Api.each(Api.get("/v1/jobs?prefix=" + app.id + "&filter=" + filter).json(), "ID"))
        .containsExactly(app.id);
  }

  @Test
  void onlyALaunchMakesAChildAndAChildStaysOne() {
    var app = new TestJob();
    String file = app.file("type = \"batch\"\nparameterized {}", "");
    for (ObjectNode forged :
        List.of(
            Api.parse(file).put("ParentID", "other"),
            Api.parse(file).put("Dispatched", true),
            Api.parse(file).put("Payload", "aGk="))) {
      Api.put("/v1/jobs", Map.of("Job", forged)).isRefused(400, "set only by a dispatch");
      Api.put(app.path + "/plan", Map.of("Job", forged)).isRefused(400, "set only by a dispatch");
    }
    app.run(file).json();
    String id =
        Api.put(app.path + "/dispatch", Map.of("Payload", "aGk="))
            .as(DispatchResponse.class)
            .dispatchedJobId();
    ObjectNode child = Api.get("/v1/job/" + id).json().asObject();

    assertThat(Api.put("/v1/jobs", Map.of("Job", child)).json().path("NoChanges").asBoolean())
        .isTrue();
    Api.put("/v1/jobs", Map.of("Job", child.put("ParentID", ""))).isRefused(400, "was launched by");
  }

  @Test
  void prettyAllAndTaskStatesAreHonoured() {
    var app = new TestJob();
    app.deploy(app.file());
    String one = "/v1/allocations?prefix=" + app.wanted().getFirst();

    assertThat(Api.get(one).text()).doesNotContain("\n");
    assertThat(Api.get(one + "&pretty").text()).contains("\n  ");
    assertThat(Api.get(app.path + "?pretty=1").json()).isEqualTo(app.read(""));
    assertThat(Api.get(one).json().at("/0/TaskStates")).hasSize(1);
    assertThat(Api.get(one + "&task_states=false").json().at("/0/TaskStates")).isEmpty();

    Api.delete(app.path + "?purge=true&global=true").json();
    assertThat(app.read("/allocations?all=false")).isEmpty();
    assertThat(app.read("/allocations?all=true")).hasSize(2);
  }

  @Test
  void aPeriodicJobIsFoundByFilterAndForced() {
    var app = new TestJob();
    String file = app.file("type = \"batch\"\nperiodic { crons = [\"0 0 29 2 *\"] }", "");
    assertThat(app.plan(file).json().path("NextPeriodicLaunch").asString())
        .endsWith("-02-29T00:00:00Z");
    app.run(file).json();

    String evaluation = Api.put(app.path + "/periodic/force", "").json().path("EvalID").asString();

    assertThat(Api.get("/v1/evaluation/" + evaluation).json().path("JobID").asString())
        .startsWith(app.id + "/periodic-");
    assertThat(
            Api.each(Api.get("/v1/jobs?filter=Periodic+is+not+nil&prefix=" + app.id).json(), "ID"))
        .containsExactly(app.id);
  }

  @Test
  void searchFindsEachKindByPrefix() {
    var app = new TestJob();
    JsonNode run = app.run(app.file()).json();

    Map.of(
            "jobs", app.id,
            "nodes", app.node.id().toString(),
            "allocs", app.wanted().getFirst(),
            "evals", run.path("EvalID").asString(),
            "deployment", run.path("DeploymentID").asString())
        .forEach((kind, id) -> {
          var found =
              Api.put("/v1/search", Map.of("Prefix", id.substring(0, 13), "Context", "all"))
                  .as(SearchResponse.class);
          assertThat(found.matches().get(kind)).containsExactly(id);
        });
    Api.put("/v1/search", Map.of("Context", "volumes"))
        .isRefused(400, "\"volumes\" is not supported");
  }

  @Test
  void theServerIsItsOwnLeader() {
    var self = Api.get("/v1/agent/members").as(MembersResponse.class).members().getFirst();

    assertThat(Api.get("/v1/status/leader?region=global").json().asString())
        .isEqualTo(self.addr() + ":" + self.tags().get("port"));
    assertThat(Api.each(Api.get("/v1/namespaces").json(), "Name")).containsExactly("default");
    assertThat(Api.each(Api.get("/v1/node/pools").json(), "Name")).contains("all", "default");
  }
}

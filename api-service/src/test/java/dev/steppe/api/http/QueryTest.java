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
    var site = new Site();
    site.deploy(site.file());
    long seen = Api.get(site.path).index();

    var waiting =
        CompletableFuture.supplyAsync(() -> {
          Api.Reply reply = Api.get(site.path + "?stale=&index=" + seen);
          while (reply.json().path("Version").asInt() == 0) {
            reply = Api.get(site.path + "?stale&wait=1h&index=" + reply.index());
          }
          return reply;
        });
    long changedAt = site.run(site.release("r2")).index();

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
    var site = new Site();
    String deployment =
        "/v1/deployment/" + site.deploy(site.file()).path("DeploymentID").asString();
    long seen = Api.get(deployment).index();
    Api.put("/v1/allocation/" + site.wanted().getFirst() + "/stop", "").json();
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
    var site = new Site();
    List<String> ids =
        Stream.of("", "-a", "-b", "-é", "/c").map(suffix -> site.id + suffix).toList();
    ids.reversed().forEach(id -> site.run(site.file("", "count = 0").replace(site.id, id)).json());

    List<String> seen = new ArrayList<>();
    Optional<String> token = Optional.of("");
    while (token.isPresent()) {
      Api.Reply page =
          Api.get(
              "/v1/jobs?namespace=*&per_page=2&prefix=" + site.id + "&next_token=" + token.get());
      assertThat(page.json().size()).isBetween(1, 2);
      seen.addAll(Api.each(page.json(), "ID"));
      token = page.headers().firstValue("X-Nomad-NextToken");
    }

    assertThat(seen).isEqualTo(ids);
    assertThat(Api.each(Api.get("/v1/jobs?reverse=true&prefix=" + site.id).json(), "ID"))
        .isEqualTo(ids.reversed());
  }

  @ParameterizedTest
  @ValueSource(strings = {"team/web", "a%2Fb", "a;b+c?d#e", "größe"})
  void aJobsIdMayHoldAnyPunctuation(String name) {
    var site = new Site(name);
    site.run(site.file()).json();

    assertThat(site.read("").path("ID").asString()).isEqualTo(site.id);
    assertThat(site.read("/allocations")).hasSize(2);
  }

  @Test
  void aDispatchedChildIsFoundWithItsSlashUnescaped() {
    var site = new Site();
    JsonNode registered =
        site.run(site.file("type = \"batch\"\nparameterized { meta_required = [\"who\"] }", ""))
            .json();
    assertThat(registered.path("EvalID").asString()).isEmpty();
    Api.put(site.path + "/dispatch", Map.of()).isRefused(400, "who");

    var request = Map.of("Meta", Map.of("who", "ops"), "Payload", "aGk=");
    var first =
        Api.put(site.path + "/dispatch?idempotency_token=once", request).as(DispatchResponse.class);
    var again =
        Api.put(site.path + "/dispatch?idempotency_token=once", request).as(DispatchResponse.class);

    assertThat(again.dispatchedJobId())
        .isEqualTo(first.dispatchedJobId())
        .startsWith(site.id + "/dispatch-");
    assertThat(again.evalId()).isEmpty();
    assertThat(Api.get("/v1/job/" + first.dispatchedJobId()).json().path("Payload").asString())
        .isEqualTo("aGk=");
    assertThat(Api.get("/v1/job/" + first.dispatchedJobId() + "/allocations").json()).hasSize(1);
    assertThat(site.read("/summary").at("/Children/Running").asInt()).isOne();
    String filter = Api.escape("ParentID == \"\" and ParameterizedJob is not nil");
    assertThat(Api.each(Api.get("/v1/jobs?prefix=" + site.id + "&filter=" + filter).json(), "ID"))
        .containsExactly(site.id);
  }

  @Test
  void onlyALaunchMakesAChildAndAChildStaysOne() {
    var site = new Site();
    String file = site.file("type = \"batch\"\nparameterized {}", "");
    for (ObjectNode forged :
        List.of(
            Api.parse(file).put("ParentID", "other"),
            Api.parse(file).put("Dispatched", true),
            Api.parse(file).put("Payload", "aGk="))) {
      Api.put("/v1/jobs", Map.of("Job", forged)).isRefused(400, "set only by a dispatch");
      Api.put(site.path + "/plan", Map.of("Job", forged)).isRefused(400, "set only by a dispatch");
    }
    site.run(file).json();
    String id =
        Api.put(site.path + "/dispatch", Map.of("Payload", "aGk="))
            .as(DispatchResponse.class)
            .dispatchedJobId();
    ObjectNode child = Api.get("/v1/job/" + id).json().asObject();

    assertThat(Api.put("/v1/jobs", Map.of("Job", child)).json().path("NoChanges").asBoolean())
        .isTrue();
    Api.put("/v1/jobs", Map.of("Job", child.put("ParentID", ""))).isRefused(400, "was launched by");
  }

  @Test
  void prettyAllAndTaskStatesAreHonoured() {
    var site = new Site();
    site.deploy(site.file());
    String one = "/v1/allocations?prefix=" + site.wanted().getFirst();

    assertThat(Api.get(one).text()).doesNotContain("\n");
    assertThat(Api.get(one + "&pretty").text()).contains("\n  ");
    assertThat(Api.get(site.path + "?pretty=1").json()).isEqualTo(site.read(""));
    assertThat(Api.get(one).json().at("/0/TaskStates")).hasSize(1);
    assertThat(Api.get(one + "&task_states=false").json().at("/0/TaskStates")).isEmpty();

    Api.delete(site.path + "?purge=true&global=true").json();
    assertThat(site.read("/allocations?all=false")).isEmpty();
    assertThat(site.read("/allocations?all=true")).hasSize(2);
  }

  @Test
  void aPeriodicJobIsFoundByFilterAndForced() {
    var site = new Site();
    String file = site.file("type = \"batch\"\nperiodic { crons = [\"0 0 29 2 *\"] }", "");
    assertThat(site.plan(file).json().path("NextPeriodicLaunch").asString())
        .endsWith("-02-29T00:00:00Z");
    site.run(file).json();

    String evaluation = Api.put(site.path + "/periodic/force", "").json().path("EvalID").asString();

    assertThat(Api.get("/v1/evaluation/" + evaluation).json().path("JobID").asString())
        .startsWith(site.id + "/periodic-");
    assertThat(
            Api.each(Api.get("/v1/jobs?filter=Periodic+is+not+nil&prefix=" + site.id).json(), "ID"))
        .containsExactly(site.id);
  }

  @Test
  void searchFindsEachKindByPrefix() {
    var site = new Site();
    JsonNode run = site.run(site.file()).json();

    Map.of(
            "jobs", site.id,
            "nodes", site.node.id().toString(),
            "allocs", site.wanted().getFirst(),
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

package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FindingJobsTest {
  private final TestJob app = new TestJob("find" + UUID.randomUUID().toString().substring(0, 8));

  @Test
  void statusesGiveAJobsAllocationsAndDeployment() {
    app.deploy(app.file());

    JsonNode found =
        Api.put(
                "/v1/jobs/statuses",
                Map.of("jobs", List.of(Map.of("id", app.id), Map.of("id", "absent"))))
            .json();

    assertThat(Api.each(found, "ID")).containsExactly(app.id);
    assertThat(found.at("/0/GroupCountSum").asInt()).isEqualTo(2);
    assertThat(Api.each(found.at("/0/Allocs"), "ClientStatus"))
        .containsExactly("running", "running");
    assertThat(found.at("/0/Allocs/0/DeploymentStatus/Healthy").asBoolean()).isTrue();
    assertThat(found.at("/0/LatestDeployment/Status").asString()).isEqualTo("successful");
  }

  @Test
  void statusesComeLastChangedFirstAndLeaveChildrenOutUnlessAsked() {
    app.run(app.file("type = \"batch\"\nparameterized {}", "")).json();
    String child =
        Api.put(app.path + "/dispatch", Map.of()).json().path("DispatchedJobID").asString();
    String list = "/v1/jobs/statuses?prefix=" + app.id;

    assertThat(Api.each(Api.get(list).json(), "ID")).containsExactly(app.id);
    assertThat(Api.get(list).json().at("/0/ChildStatuses")).hasSize(1);

    assertThat(
            Api.each(
                Api.get(list + "&include_children=true&filter=" + Api.escape("Dispatched == true"))
                    .json(),
                "ID"))
        .containsExactly(child);

    Api.Reply first = Api.get(list + "&include_children=true&per_page=1");
    String next = first.headers().firstValue("X-Nomad-NextToken").orElseThrow();
    assertThat(Api.each(first.json(), "ID")).containsExactly(child);
    assertThat(Api.each(Api.get(list + "&include_children=true&next_token=" + next).json(), "ID"))
        .containsExactly(app.id);
  }

  @Test
  void fuzzySearchFindsAnyPartOfANameInAnyCase() {
    String mark = app.datacenter.substring(3);
    app.run(
            app.file()
                .replace("\"main\"", "\"t%s\"".formatted(mark))
                .replace("/bin/true", "/bin/%s --password=hunter2".formatted(mark)))
        .json();

    JsonNode found = search("all", mark.toUpperCase(Locale.ROOT)).json().path("Matches");

    assertThat(found.propertyNames())
        .containsExactly("allocs", "commands", "jobs", "nodes", "tasks");
    assertThat(found.at("/tasks/0/Scope").valueStream().map(JsonNode::asString))
        .containsExactly("default", app.id, "app");
    assertThat(found.at("/nodes/0/Scope/0").asString()).isEqualTo(app.node.id().toString());
    assertThat(Api.each(found.path("allocs"), "ID"))
        .containsExactly(app.id + ".app[0]", app.id + ".app[1]");
    assertThat(found.toString()).doesNotContain("hunter2");
    assertThat(search("jobs", "hunter2").json().path("Matches")).isEmpty();
    search("all", "a").isRefused(400, "at least 2 characters");
    search("evals", "ab").isRefused(400, "/v1/search");
  }

  private static Api.Reply search(String context, String text) {
    return Api.put("/v1/search/fuzzy", Map.of("Context", context, "Text", text));
  }
}

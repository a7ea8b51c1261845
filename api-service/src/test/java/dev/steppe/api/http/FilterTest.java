package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Filters on each kind of list. {@code FiltersAsInNomadTest} compares the language with Nomad's.
 */
class FilterTest {
  private final TestJob app = new TestJob();

  private static Api.Reply list(String path, String filter) {
    return Api.get(
        "/v1/" + path + (path.contains("?") ? "&" : "?") + "filter=" + Api.escape(filter));
  }

  @Test
  void pagesHoldOnlyMatchesInEitherOrder() {
    for (int n = 1; n <= 6; n++) {
      String file = app.file("priority = " + (n % 2 == 0 ? 70 : 50), "count = 0");
      app.run(file.replace(app.id, app.id + n)).json();
    }
    String jobs = "jobs?per_page=2&prefix=" + app.id;

    Api.Reply first = list(jobs, "Priority == 70");
    Api.Reply second =
        list(
            jobs + "&next_token=" + first.headers().firstValue("X-Nomad-NextToken").orElseThrow(),
            "Priority == 70");

    assertThat(Api.each(first.json(), "ID")).containsExactly(app.id + 2, app.id + 4);
    assertThat(Api.each(second.json(), "ID")).containsExactly(app.id + 6);
    assertThat(second.headers().firstValue("X-Nomad-NextToken")).isEmpty();
    assertThat(Api.each(list(jobs + "&reverse=true", "Priority != 70").json(), "ID"))
        .containsExactly(app.id + 5, app.id + 3);
  }

  @Test
  void allocationsAndNodesAreTestedWholeThoughListedAsStubs() {
    app.deploy(app.file());
    String mine = "JobID == `%s` and ".formatted(app.id);

    JsonNode found =
        list("allocations", mine + "Job.Type == service and TaskStates.main.State == running")
            .json();

    assertThat(Api.each(found, "ID")).containsExactlyInAnyOrderElementsOf(app.wanted());
    assertThat(found.get(0).has("Job")).isFalse();
    assertThat(list("allocations", mine + "Job.Type == batch").json()).isEmpty();
    list("allocations", mine + "Job.Tpye == batch").isRefused(400, "\"Job.Tpye\" does not exist");
    for (String nodes : List.of("nodes", "node/pool/default/nodes")) {
      assertThat(
              Api.each(
                  list(
                          nodes,
                          "Datacenter == `%s` and Attributes[`kernel.name`] == linux"
                              .formatted(app.datacenter))
                      .json(),
                  "ID"))
          .containsExactly(app.node.id().toString());
    }
  }

  @Test
  void listsWithoutPagesAreFilteredToo() {
    app.deploy(app.file());
    String allocations = "job/" + app.id + "/allocations";

    assertThat(Api.each(list(allocations + "?pretty", "Name matches `1]$`").json(), "Name"))
        .containsExactly(app.id + ".app[1]");
    assertThat(list("job/" + app.id + "/deployments", "Status == failed").json()).isEmpty();
    list(allocations, "Nmae == x").isRefused(400, "\"Nmae\" does not exist");
  }
}

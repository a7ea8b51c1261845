package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.ROOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Neither a filter's matches nor its errors tell a token more than it may read. */
class FilterAccessTest {
  private static final String GUESS = "TaskGroups.0.Tasks.0.Env.DB_PASSWORD == one";

  private final String team = Secured.newNamespace();

  private Secured.Reply list(Secured caller, String path, String namespace, String filter) {
    return caller.get(
        "/v1/%s?namespace=%s&filter=%s"
            .formatted(path, namespace, URLEncoder.encode(filter, UTF_8)));
  }

  @Test
  void whoMayOnlyListJobsFiltersOnlyByWhatAListShows() {
    ROOT.run(team).json();
    Secured lister =
        Secured.holding(
            Secured.unique("lister"),
            "namespace '%s' { capabilities = ['list-jobs'] }\nnode_pool 'default' { policy = 'read' }"
                .formatted(team));

    assertThat(list(Secured.with("read", team), "jobs", team, GUESS).each("ID"))
        .containsExactly("web");
    for (String path : List.of("jobs", "node/pool/default/jobs")) {
      assertThat(
              list(lister, path, team, "Periodic is nil and Meta.a != b and Type == service")
                  .each("ID"))
          .containsExactly("web");
      for (String probe :
          List.of(
              GUESS,
              GUESS + "x",
              "Periodic.TimeZone == UTC",
              "any Meta as TaskGroups { TaskGroups == x } or " + GUESS,
              "any TaskGroups as TaskGroups { TaskGroups.Count == 1 }")) {
        list(lister, path, team, probe).isRefused(403, "read-job");
      }
    }
  }

  @Test
  void whatATokenMayNotListIsNeverTested() {
    ROOT.run(team).json();
    ROOT.put("/v1/var/key?namespace=" + team, Map.of("Items", Map.of("pin", "1234"))).json();
    Secured outsider =
        Secured.holding(
            Secured.unique("outsider"),
            "namespace '%s' {\npolicy = 'write'\nvariables {\npath '*' { capabilities = ['list'] }\n}\n}"
                .formatted(Secured.newNamespace()));

    for (String path : List.of("jobs", "evaluations", "deployments", "vars")) {
      list(ROOT, path, team, "Misspelt == 1").isRefused(400, "does not exist");
      assertThat(list(outsider, path, "*", "Misspelt == 1").json()).isEmpty();
    }
    list(ROOT, "vars", team, "Items.pin == 1234").isRefused(400, "does not exist");
    assertThat(list(ROOT, "acl/tokens", team, "SecretID is not empty").json()).isEmpty();
  }
}

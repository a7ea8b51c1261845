package dev.steppe.api.platform.auth;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The routes that look across namespaces show each caller only what is theirs. */
class OverviewAccessTest {
  private final String ours = Secured.newNamespace();
  private final String theirs = Secured.newNamespace();

  @BeforeEach
  void runAJobInEach() {
    Secured.ROOT.run(ours).json();
    Secured.ROOT.run(theirs).json();
  }

  @Test
  void statusesAndSearchStayInTheCallersNamespaces() {
    Secured reader = Secured.with("read", ours);
    Secured lister =
        Secured.holding(
            Secured.unique("lister"),
            "namespace '%s' { capabilities = ['list-jobs'] }".formatted(ours));

    assertThat(reader.get("/v1/jobs/statuses?namespace=*").each("Namespace")).containsExactly(ours);
    assertThat(
            reader
                .put(
                    "/v1/jobs/statuses?namespace=*",
                    Map.of("Jobs", List.of(Map.of("ID", "web", "Namespace", theirs))))
                .json())
        .isEmpty();
    Secured onlyReads =
        Secured.holding(
            Secured.unique("reads"),
            "namespace '%s' { capabilities = ['read-job'] }".formatted(ours));
    assertThat(onlyReads.get("/v1/jobs/statuses?namespace=*").each("Namespace"))
        .containsExactly(ours);
    assertThat(found(reader, "web")).contains(ours).doesNotContain(theirs);
    assertThat(found(reader, "team")).contains(ours).doesNotContain(theirs);
    assertThat(found(reader, "main")).contains(ours);
    assertThat(found(lister, "web")).contains(ours);
    assertThat(found(lister, "main")).doesNotContain(ours);
  }

  private static String found(Secured caller, String text) {
    return caller
        .put("/v1/search/fuzzy?namespace=*", Map.of("Context", "all", "Text", text))
        .json()
        .toString();
  }

  @Test
  void metricsNameOnlyTheJobsAndNodesThatTheCallerMayRead() {
    String node = Secured.node(ours).id().toString();
    Secured bare = Secured.holding(Secured.unique("bare"), "agent { policy = 'read' }");
    Secured team =
        Secured.holding(
            Secured.unique("team"),
            "agent { policy = 'read' }\nnode { policy = 'read' }\nnamespace '%s' { policy = 'read' }"
                .formatted(ours));

    for (String route :
        List.of("/v1/metrics?cluster=true", "/v1/metrics?cluster=true&format=prometheus")) {
      assertThat(bare.get(route).text())
          .contains("total_blocked")
          .doesNotContain(ours, theirs, node);
      assertThat(team.get(route).text()).contains(ours, node).doesNotContain(theirs);
    }
    bare.get("/v1/metrics?node_id=" + node).isRefused(403, "node:read");
  }
}

package dev.steppe.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.e2e.harness.DevMode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import tools.jackson.databind.JsonNode;

/**
 * A test in a real browser, signed in to a cluster of two nodes with access control on. Each finds
 * it with no job, and both nodes ready.
 */
@Tag("browser")
abstract class AtTheDashboard {
  static DevMode cluster;
  static Browser browser;
  static String manager;

  Browser.Visit visit;

  @BeforeAll
  static void start() {
    browser = new Browser(Browser.find());
    if (cluster == null) {
      cluster = DevMode.start("-acl", "-nodes", "2", "-node-cpu=4000", "-node-memory=8192");
      manager = cluster.put("/v1/acl/bootstrap", Map.of()).path("SecretID").asString();
      cluster.signIn(manager);
    }
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void signIn() {
    visit = browser.visit(cluster.address()).signIn(manager);
  }

  @AfterEach
  void leaveTheClusterEmptyAndTheConsoleWithNoError() {
    visit.page.context().close();
    cluster
        .api()
        .jobs()
        .list()
        .get()
        .forEach(job -> cluster.api().jobs().stop(job.id(), true, true));
    cluster
        .api()
        .nodes()
        .list()
        .get()
        .forEach(node -> put("node/%s/drain".formatted(node.id()), Map.of("MarkEligible", true)));
    assertThat(visit.consoleErrors).isEmpty();
  }

  static void run(String hcl) {
    put("jobs", Map.of("Job", put("jobs/parse", Map.of("JobHCL", hcl, "Canonicalize", true))));
  }

  static JsonNode put(String path, Object body) {
    return cluster.put("/v1/" + path, body);
  }

  /** The secret of a new token with one policy of these rules. */
  static String token(String name, String rules) {
    put("acl/policy/" + name, Map.of("Name", name, "Rules", rules));
    return put("acl/token", Map.of("Name", name, "Type", "client", "Policies", List.of(name)))
        .path("SecretID")
        .asString();
  }
}

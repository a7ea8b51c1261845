package dev.steppe.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.ServerApplication;
import dev.steppe.testing.TestServices;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.util.HtmlUtils;
import tools.jackson.databind.json.JsonMapper;

/** The pages of a real server that has no nodes. */
class PagesTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private static ConfigurableApplicationContext server;
  private static URI address;

  @BeforeAll
  static void startAServer() {
    int port = TestServices.freePort();
    var properties = new HashMap<>(TestServices.newDatabase().springProperties());
    properties.putAll(Map.of("server.port", port, "logging.level.root", "WARN"));
    properties.put("steppe.acl.enabled", false);
    server = ServerApplication.start(properties, WebUiConfiguration.class, RowCounter.class);
    address = URI.create("http://127.0.0.1:" + port);
  }

  @AfterAll
  static void stopIt() {
    server.close();
  }

  @Test
  void theRootLeadsToTheDashboard() throws Exception {
    assertThat(get("/").headers().firstValue("Location").orElseThrow()).endsWith("/ui");
  }

  @Test
  void theListLinksToAJobsPage() throws Exception {
    run("web", 2);

    assertThat(get("/ui").body())
        .contains("href=\"/ui/jobs/web@default\"", "2 instances of group", "found no node");
    assertThat(get("/ui/jobs/web@default").body())
        .contains("<title>web · Steppe</title>", "0 of 2", "Latest deployment");
    assertThat(get("/ui/jobs/web").statusCode()).isEqualTo(200);
  }

  @Test
  void everyFileThatAPageNeedsIsServed() throws Exception {
    List<String> files = matches("(?:src|href)=\"(/[^\"]+\\.(?:js|css|svg))\"", get("/ui").body());

    assertThat(files).anyMatch(file -> file.contains("htmx"));
    for (String file : files) {
      assertThat(get(file).statusCode()).as(file).isEqualTo(200);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"<script>alert(\"x\")</script>", "a@b/c;d?e#f%20+é", "__${7*7}__"})
  void aJobsNameStaysTextAndItsLinkWorks(String id) throws Exception {
    run(id, 1);
    String escaped = HtmlUtils.htmlEscape(id, "UTF-8");

    String link =
        matches("href=\"([^\"]+)\">" + Pattern.quote(escaped), get("/ui/jobs").body()).getFirst();

    HttpResponse<String> page = get(link);
    assertThat(page.statusCode()).isEqualTo(200);
    assertThat(page.body()).contains(escaped).doesNotContain("<script>");
    assertThat(page.headers().firstValue("Content-Security-Policy")).isPresent();
  }

  @Test
  void aRefreshBringsNothingUntilThereIsNews() throws Exception {
    HttpResponse<String> missing = get("/ui/jobs/late@default");
    assertThat(missing.statusCode()).isEqualTo(404);
    var refresh =
        HttpRequest.newBuilder(address.resolve("/ui/jobs/late@default"))
            .header("Steppe-Seen", matches("data-seen=\"([^\"]+)\"", missing.body()).getFirst())
            .build();
    assertThat(HTTP.send(refresh, BodyHandlers.ofString()).statusCode()).isEqualTo(204);

    run("late", 3);

    assertThat(HTTP.send(refresh, BodyHandlers.ofString()).body()).contains("0 of 3");
  }

  @Test
  void theAddressesThatTheStockCliPrintsWork() throws Exception {
    run("linked", 1);

    for (String path :
        List.of(
            "/ui/jobs/linked@default/allocations", "/ui/clients", "/ui/jobs", "/ui/variables")) {
      assertThat(get(path).statusCode()).as(path).isEqualTo(200);
    }
  }

  @Test
  void aFormWithoutItsTokenDoesNothing() throws Exception {
    var forged =
        HttpRequest.newBuilder(address.resolve("/ui/run"))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(BodyPublishers.ofString("source=x"));

    HttpResponse<String> answer = HTTP.send(forged.build(), BodyHandlers.ofString());

    assertThat(answer.statusCode()).isEqualTo(403);
    assertThat(answer.body()).contains("Nothing was done");
  }

  @Test
  void aWrongAddressSaysWhatIsWrong() throws Exception {
    assertThat(get("/ui/allocations/nonsense").body()).contains("is not a valid id");
    assertThat(get("/ui/review?job=x").body()).contains("lacks &quot;action&quot;");
    assertThat(get("/ui/jobs?jobs=99999999999").statusCode()).isEqualTo(200);
  }

  @Test
  void anUnknownAddressGetsTheDashboardsOwnPage() throws Exception {
    for (String path : List.of("/ui/nonsense", "/ui/nodes/a/b")) {
      HttpResponse<String> page = get(path);
      assertThat(page.statusCode()).as(path).isEqualTo(404);
      assertThat(page.body()).contains("<title>Not found · Steppe</title>");
    }
    for (String path : List.of("/ui/servers", "/ui/evaluations")) {
      assertThat(get(path).headers().firstValue("Location").orElseThrow()).endsWith("/ui");
    }
  }

  @Test
  void aJobsPageReadsFewRowsHoweverLongItsHistory() throws Exception {
    for (int releases : List.of(60, 5000)) {
      run("after-" + releases, 1);
      repeatHistory("after-" + releases, releases);
    }

    for (String id : List.of("after-60", "after-5000")) {
      assertThat(rowsRead(id))
          .as(id)
          .hasSize(3)
          .allSatisfy((_, rows) -> assertThat(rows).isBetween(20L, 120L));
    }
    assertThat(get("/ui/jobs/after-60").body()).contains(">1 to 50<", "?versions=2");
    assertThat(get("/ui/jobs/after-60?versions=999999999").body()).contains(">51 to 61 of 61<");
  }

  /** Copies the job's first version, deployment and audit entry. */
  private static void repeatHistory(String id, int times) {
    for (String sql :
        List.of(
            """
            INSERT INTO job_version (id, incarnation, version, spec, origin, stable, create_index, submitted_at)
            SELECT gen_random_uuid(), incarnation, n, spec, origin, stable, v.create_index, v.submitted_at
            FROM job JOIN job_version v USING (incarnation), generate_series(1, :times) n WHERE job.id = :id\
            """,
            "UPDATE job SET version = :times WHERE id = :id",
            """
            INSERT INTO deployment (id, namespace, job_id, state, create_index, modify_index, created_at, modified_at)
            SELECT gen_random_uuid(), namespace, job_id, state, -n, -n, created_at, modified_at
            FROM deployment, generate_series(1, :times) n WHERE job_id = :id\
            """,
            """
            INSERT INTO audit_entry (commit_index, at, actor, accessor, kind, verb, namespace, subject, details)
            SELECT commit_index, at, actor, accessor, kind, verb, namespace, subject, details
            FROM audit_entry, generate_series(1, :times) WHERE subject = :id\
            """,
            "ANALYZE")) {
      server.getBean(JdbcClient.class).sql(sql).param("id", id).param("times", times).update();
    }
  }

  private static Map<String, Long> rowsRead(String id) throws Exception {
    assertThat(get("/ui/jobs/" + id + "?count-rows").statusCode()).isEqualTo(200);
    return server.getBean(RowCounter.class).counts.take();
  }

  private static void run(String id, int count) throws Exception {
    String job =
        """
        {"Job": {"ID": %s, "TaskGroups": [{"Name": "app", "Count": %d, "Tasks": [
          {"Name": "main", "Driver": "raw_exec", "Config": {"command": "/bin/true"}}]}]}}
        """
            .formatted(JsonMapper.shared().writeValueAsString(id), count);
    var request =
        HttpRequest.newBuilder(address.resolve("/v1/jobs")).PUT(BodyPublishers.ofString(job));
    HttpResponse<String> answer = HTTP.send(request.build(), BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
  }

  private static HttpResponse<String> get(String path) throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(address.resolve(path)).build(), BodyHandlers.ofString());
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }
}

package dev.steppe.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.ServerApplication;
import dev.steppe.api.variable.KeyFile;
import dev.steppe.testing.TestServices;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The pages of a real server with access control on. */
class SignedInTest {
  private static final String READ_ONLY =
      """
      namespace "default" {
        policy = "read"
        variables {
          path "*" { capabilities = ["read"] }
        }
      }
      node { policy = "read" }
      """;
  private static final String ELSEWHERE =
      """
      namespace "other" {
        policy = "write"
        variables {
          path "*" { capabilities = ["read", "write", "destroy"] }
        }
      }
      """;

  private static ConfigurableApplicationContext server;
  private static URI address;
  private static String manager = "";
  private static String joinToken;
  private static Payroll payroll;
  private static String proposal;

  private final HttpClient browser =
      HttpClient.newBuilder().cookieHandler(new CookieManager()).build();

  private String key = UUID.randomUUID().toString();

  @BeforeAll
  static void startAServer(@TempDir Path folder) throws Exception {
    int port = TestServices.freePort();
    var properties = new HashMap<>(TestServices.newDatabase().springProperties());
    properties.putAll(Map.of("server.port", port, "logging.level.root", "WARN"));
    properties.put("steppe.nodes.heartbeat-ttl", "1h");
    properties.put(KeyFile.PROPERTY, KeyFile.createIfAbsent(folder.resolve("keys")).toString());
    server = ServerApplication.start(properties, WebUiConfiguration.class);
    address = URI.create("http://127.0.0.1:" + port);
    manager = put(manager, "acl/bootstrap", Map.of()).path("SecretID").asString();

    joinToken = put(manager, "acl/token", Map.of("Type", "node")).path("SecretID").asString();
    UUID node = Payroll.join(server, address, joinToken);
    put(manager, "namespace", Map.of("Name", "other"));
    put(manager, "var/" + Payroll.NAME, Map.of("Items", Map.of("key", "value")));
    put(manager, "jobs", Map.of("Job", JsonMapper.shared().readTree(Payroll.JOB)));
    payroll = Payroll.runningOn(server, node);
    proposal =
        put(
                manager,
                "steppe/proposals",
                Map.of("JobID", Payroll.NAME, "Stop", Map.of(), "Message", "why"))
            .at("/Proposal/ID")
            .asString();
  }

  @AfterAll
  static void stopIt() {
    server.close();
  }

  @Test
  void everyHandlerHasARule() {
    List<String> routes = new ArrayList<>();
    var mapping =
        server.getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
    for (RequestMappingInfo route : mapping.getHandlerMethods().keySet()) {
      String methods =
          route.getMethodsCondition().getMethods().stream()
              .map(RequestMethod::name)
              .collect(Collectors.joining(","));
      route.getPatternValues().stream()
          .filter(pattern -> pattern.startsWith("/ui"))
          .forEach(pattern -> routes.add(methods + " " + pattern));
    }

    assertThat(PageRule.all()).map(PageRule::route).containsExactlyInAnyOrderElementsOf(routes);
  }

  @Test
  void everyPageAndFormSendsAStrangerToSignIn() throws Exception {
    assertEverythingLeadsToSignIn();
  }

  @Test
  void aStrangersLargeFormIsNotRead() throws Exception {
    String form = "source=" + "x".repeat(100_000);

    assertThat(submit("/ui/run", form).statusCode()).isEqualTo(413);
    submit("/ui/sign-in", "token=" + manager);
    assertThat(submit("/ui/run", form).statusCode()).isEqualTo(200);
  }

  @Test
  void aNodesTokenOpensNothing() throws Exception {
    assertThat(submit("/ui/sign-in", "token=" + joinToken).statusCode()).isEqualTo(403);

    assertEverythingLeadsToSignIn();
  }

  @Test
  void aReadOnlyTokenSeesThePagesAndIsRefusedEveryChange() throws Exception {
    signInWithPolicy("reader", READ_ONLY);

    for (PageRule rule : PageRule.guarded()) {
      assertOutcome(rule, rule.reader());
    }
  }

  @Test
  void anotherNamespacesTokenSeesNothingAndIsRefusedEveryChange() throws Exception {
    signInWithPolicy("outsider", ELSEWHERE);

    for (PageRule rule : PageRule.guarded()) {
      assertOutcome(rule, rule.outsider());
    }
  }

  @Test
  void aNodesPageLeavesOutTheAllocationsOfOtherNamespaces() throws Exception {
    String page = "/ui/nodes/" + payroll.node();
    signInWithPolicy("operator", ELSEWHERE + "node { policy = \"read\" }");
    assertThat(get(page).body())
        .contains(Payroll.NAME)
        .doesNotContain(payroll.allocation().toString());

    submit("/ui/sign-in", "token=" + manager);
    assertThat(get(page).body()).contains(payroll.allocation().toString());
  }

  @Test
  void theSessionIsSentOnlyToTheDashboardsOwnPaths() throws Exception {
    assertThat(submit("/ui/sign-in", "token=" + manager).headers().allValues("Set-Cookie"))
        .filteredOn(cookie -> cookie.startsWith("STEPPE_SESSION"))
        .singleElement()
        .asString()
        .contains("Path=/ui;", "HttpOnly");
    assertThat(get("/ui").statusCode()).isEqualTo(200);
  }

  @Test
  void aTaskThatIsSentTheCookieGainsNothing() throws Exception {
    submit("/ui/sign-in", "token=" + manager);
    assertThat(get("/ui/jobs").body()).contains(Payroll.NAME);

    HttpRequest cookieAlone = HttpRequest.newBuilder(address.resolve("/ui/jobs")).build();
    assertThat(browser.send(cookieAlone, BodyHandlers.ofString()).body())
        .contains("open.js")
        .doesNotContain(Payroll.NAME);
    key = "";
    assertEverythingLeadsToSignIn();
    assertThat(submit("/ui/sign-in", "token=" + manager).body()).contains("needs JavaScript");
    key = UUID.randomUUID().toString();
    assertEverythingLeadsToSignIn();
  }

  @Test
  void theEditorEvaluatesNothingForATokenThatCanRunNoJob() throws Exception {
    signInWithPolicy("lister", "namespace \"default\" { capabilities = [\"list-jobs\"] }");

    assertThat(get("/ui/run").statusCode()).isEqualTo(403);
    for (String path : List.of("/ui/run", "/ui/run/apply")) {
      assertThat(submit(path, "source=x&digest=x&evaluated=x").body()).contains("needs submit-job");
    }

    submit("/ui/sign-in", "token=" + manager);
    assertThat(submit("/ui/run", "source=x").statusCode()).isEqualTo(200);
  }

  @Test
  void aChangeByATokenWithNoNameStillSaysWhoMadeIt() throws Exception {
    JsonNode token = put(manager, "acl/token", Map.of("Type", "management"));
    put(token.path("SecretID").asString(), "namespace", Map.of("Name", "shop"));

    submit("/ui/sign-in", "token=" + manager);

    assertThat(get("/ui").body())
        .contains("token " + token.path("AccessorID").asString().substring(0, 8));
  }

  @Test
  void noFormGetsRoundApprovalAndAStaleProposalSaysWhoChangedWhat() throws Exception {
    put(manager, "namespace", Map.of("Name", "guarded"));
    String job =
        Payroll.JOB
            .replace(
                "\"ID\": \"payroll\",",
                "\"ID\": \"bank\", \"Namespace\": \"guarded\", \"Update\": {\"MaxParallel\": 0},")
            .replace("payroll", "bank");
    put(manager, "jobs", Map.of("Job", JsonMapper.shared().readTree(job)));
    put(manager, "jobs", Map.of("Job", JsonMapper.shared().readTree(job.replace("true", "false"))));
    put(
        manager,
        "namespace",
        Map.of("Name", "guarded", "Meta", Map.of("steppe_approval", "required")));
    submit("/ui/sign-in", "token=" + manager);
    String text = URLEncoder.encode("{\"Job\": " + job + "}", StandardCharsets.UTF_8);
    Map<String, String> forms = new LinkedHashMap<>();
    forms.put(
        "source=%s&evaluated=%1$s&digest=%s"
            .formatted(text, digestIn(submit("/ui/run", "source=" + text))),
        "/ui/run/apply");
    for (String action :
        List.of("redeploy", "revert&version=0", "stop", "scale&group=app&count=2")) {
      String fields = "job=bank@guarded&action=" + action;
      forms.put(fields + "&digest=" + digestIn(get("/ui/review?" + fields)), "/ui/review");
    }
    List<String> proposals = new ArrayList<>();

    for (var form : forms.entrySet()) {
      assertThat(submit(form.getValue(), form.getKey()).body())
          .contains("Nothing was changed", "requires an approved plan");
      proposals.add(
          submit(form.getValue(), form.getKey() + "&message=%3Cb%3Ewhy")
              .headers()
              .firstValue("Location")
              .orElseThrow());
    }

    assertThat(get(proposals.getFirst()).body())
        .contains(
            "pending", "&lt;b&gt;why", "/bin/true", "the author of a proposal cannot approve it");
    assertThat(submit(proposals.getLast() + "/apply", "override=hurry").statusCode())
        .isEqualTo(303);
    assertThat(get(proposals.getLast()).body()).contains("applied without approval", "hurry");
    assertThat(get(proposals.getFirst()).body())
        .contains("stale", "job scale", "by Bootstrap Token", "count")
        .doesNotContain("Apply");
  }

  private static String digestIn(HttpResponse<String> page) {
    assertThat(page.body()).contains(">Propose<").doesNotContain("Apply this plan");
    return Pattern.compile("name=\"digest\" value=\"([^\"]+)\"")
        .matcher(page.body())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private void signInWithPolicy(String name, String rules) throws Exception {
    put(manager, "acl/policy/" + name, Map.of("Rules", rules));
    JsonNode token = put(manager, "acl/token", Map.of("Type", "client", "Policies", List.of(name)));
    submit("/ui/sign-in", "token=" + token.path("SecretID").asString());
  }

  private void assertEverythingLeadsToSignIn() throws Exception {
    for (PageRule rule : PageRule.guarded()) {
      HttpResponse<String> answer = ask(rule);
      assertThat(answer.headers().firstValue("Location").orElse("none"))
          .as("%s answered %d", rule.route(), answer.statusCode())
          .startsWith("/ui/sign-in?next=");
    }
  }

  private void assertOutcome(PageRule rule, PageRule.Outcome expected) throws Exception {
    HttpResponse<String> answer = ask(rule);
    int status =
        switch (expected) {
          case SHOWN, BLANK, UNPLANNED, OPEN -> 200;
          case REFUSED -> 403;
          case NOT_FOUND -> 404;
        };
    assertThat(answer.statusCode()).as(rule.route()).isEqualTo(status);
    var page = assertThat(answer.body()).as(rule.route());
    switch (expected) {
      case SHOWN -> page.contains(Payroll.NAME);
      case BLANK, OPEN -> page.doesNotContain(Payroll.NAME);
      case REFUSED -> page.contains("Your token does not allow this").doesNotContain(Payroll.NAME);
      case UNPLANNED -> page.contains("needs submit-job").doesNotContain("name=\"digest\"");
      case NOT_FOUND -> page.contains("no page at this address");
    }
  }

  private HttpResponse<String> ask(PageRule rule) throws Exception {
    String path = payroll.path(rule.pattern().replace("/proposals/{id}", "/proposals/" + proposal));
    return rule.method().equals("POST")
        ? submit(path, Payroll.fields())
        : get(path + "?" + Payroll.fields());
  }

  private HttpResponse<String> get(String path) throws Exception {
    return browser.send(
        HttpRequest.newBuilder(address.resolve(path)).header("Steppe-Key", key).build(),
        BodyHandlers.ofString());
  }

  private HttpResponse<String> submit(String path, String fields) throws Exception {
    String csrf =
        Pattern.compile("name=\"_csrf\" value=\"([^\"]+)\"")
            .matcher(get("/ui/sign-in").body())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    var form =
        HttpRequest.newBuilder(address.resolve(path))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(BodyPublishers.ofString(fields + "&_key=" + key + "&_csrf=" + csrf));
    return browser.send(form.build(), BodyHandlers.ofString());
  }

  private static JsonNode put(String secret, String route, Object body) throws Exception {
    var request =
        HttpRequest.newBuilder(address.resolve("/v1/" + route))
            .header("X-Nomad-Token", secret)
            .PUT(BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body)));
    try (var client = HttpClient.newHttpClient()) {
      HttpResponse<String> answer = client.send(request.build(), BodyHandlers.ofString());
      assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
      return JsonMapper.shared().readTree(answer.body());
    }
  }
}

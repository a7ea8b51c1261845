package dev.steppe.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.ServerApplication;
import dev.steppe.dev.testing.TestServices;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The pages of a real server with access control on. */
class SignedInTest {
  private static final List<String> OPEN =
      List.of("/ui/sign-in", "/ui/sign-out", "/ui/settings/tokens");

  private static ConfigurableApplicationContext server;
  private static URI address;
  private static String manager = "";

  private final HttpClient browser =
      HttpClient.newBuilder().cookieHandler(new CookieManager()).build();

  @BeforeAll
  static void startAServer() throws Exception {
    int port = TestServices.freePort();
    var properties = new HashMap<>(TestServices.newDatabase().springProperties());
    properties.putAll(Map.of("server.port", port, "logging.level.root", "WARN"));
    server = ServerApplication.start(properties, WebUiConfiguration.class);
    address = URI.create("http://127.0.0.1:" + port);
    manager = put(manager, "acl/bootstrap", Map.of()).path("SecretID").asString();
  }

  @AfterAll
  static void stopIt() {
    server.close();
  }

  @Test
  void everyPageAndFormSendsAStrangerToSignIn() throws Exception {
    String fields =
        "job=web&action=stop&digest=x&evaluated=x&once=x&from=0&to=1&task=t&type=stdout&deadline=1h&eligible=true";
    var routes =
        server
            .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
            .getHandlerMethods();
    int tried = 0;
    for (RequestMappingInfo route : routes.keySet()) {
      for (String pattern : route.getPatternValues()) {
        if (pattern.startsWith("/ui") && !OPEN.contains(pattern)) {
          String path =
              pattern
                  .replace("{id}", UUID.randomUUID().toString())
                  .replace("{action}", "promote")
                  .replace("{*path}", "web@default");
          boolean form = route.getMethodsCondition().getMethods().contains(RequestMethod.POST);
          HttpResponse<String> answer = form ? submit(path, fields) : get(path + "?" + fields);
          assertThat(answer.headers().firstValue("Location").orElse("none"))
              .as("%s answered %d", route, answer.statusCode())
              .startsWith("/ui/sign-in?next=");
          tried++;
        }
      }
    }
    assertThat(tried).isGreaterThan(25);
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
  void theEditorEvaluatesNothingForATokenThatCanRunNoJob() throws Exception {
    put(
        manager,
        "acl/policy/lister",
        Map.of("Rules", "namespace \"default\" { capabilities = [\"list-jobs\"] }"));
    JsonNode token =
        put(manager, "acl/token", Map.of("Type", "client", "Policies", List.of("lister")));
    submit("/ui/sign-in", "token=" + token.path("SecretID").asString());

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

  private HttpResponse<String> get(String path) throws Exception {
    return browser.send(
        HttpRequest.newBuilder(address.resolve(path)).build(), BodyHandlers.ofString());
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
            .POST(BodyPublishers.ofString(fields + "&_csrf=" + csrf));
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

package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.NOBODY;
import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.testing.TestNode;
import dev.steppe.wire.json.WireNames;
import dev.steppe.wire.protocol.Protocol;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;

/**
 * Tries every route that the server has on one team's objects. What each caller may reach is listed
 * here and not read from the rules, so a new route is expected to refuse until it is listed.
 */
class RouteRulesTest {
  private static final List<String> OPEN =
      List.of(
          "GET /v1/agent/health",
          "GET /v1/status/(leader|peers)",
          "GET /v1/regions",
          "GET /.well-known/.*",
          "PUT /v1/acl/(bootstrap|login|oidc/(auth-url|complete-auth)|token/onetime/exchange)",
          "GET /v1/acl/auth-methods",
          "GET /v3/api-docs.*",
          "GET /swagger-ui.html",
          "GET /actuator/health.*");

  /** These show each caller only what is theirs, which AccessTest checks. */
  private static final List<String> ANY_CLIENT =
      List.of(
          "GET /v1/acl/(policies|policy/self|roles|token/self)",
          "PUT /v1/acl/token/onetime",
          "GET /v1/(namespaces|vars|steppe/audit|node/pools|quotas|quota-usages)",
          "PUT /v1/(search(/fuzzy)?|jobs/parse|validate/job)");

  private static final List<String> READER =
      List.of(
          "GET /v1/(jobs|allocations|evaluations|deployments|nodes|services|event/stream)",
          "GET /v1/job/ID(/(summary|scale|versions|submission|allocations|evaluations|deployments?|services))?",
          "GET /v1/allocation/ID(/(services|checks))?",
          "GET /v1/client/allocation/ID/(checks|stats)",
          "GET /v1/(client/(stats|metadata)|metrics|agent/monitor)",
          "(GET|PUT) /v1/jobs/statuses",
          "GET /v1/(operator/scheduler/configuration|scaling/polic(ies|y/ID)|job/ID/actions)",
          "GET /v1/(evaluation|node)/ID(/allocations)?",
          "GET /v1/deployment(/allocations)?/ID",
          "GET /v1/node/pool/ID(/(nodes|jobs))?",
          "GET /v1/(steppe/)?service/ID",
          "GET /v1/steppe/services",
          "GET /v1/steppe/(proposals|proposal/ID(/job)?)",
          "GET /v1/(volumes(/claims)?|volume/(csi|host)/ID)",
          "GET /v1/steppe/(job|node)/ID/turns",
          "GET /v1/steppe/(job/ID/)?problems",
          "PUT /v1/steppe/(nodes|var)/plan",
          "GET /v1/(namespace|var)/ID",
          "GET /v1/agent/(members|self)",
          "GET /actuator.*");

  private static final Pattern PATH_VARIABLE = Pattern.compile("\\{[^}]*}|\\*\\*");

  private static String team;
  private static TestNode node;
  private static JsonNode allocation;
  private static String deployment;
  private static String proposal;
  private static Map<String, Object> body;

  record Route(String method, String pattern) {
    boolean isAmong(List<String> patterns) {
      String name =
          (method.equals("POST") ? "PUT" : method)
              + " "
              + PATH_VARIABLE.matcher(pattern).replaceAll("ID");
      return patterns.stream().anyMatch(name::matches);
    }

    HttpRequest.Builder by(Secured caller) {
      String path =
          PATH_VARIABLE.matcher(pattern).replaceAll(subject())
              + "?task=main&path=alloc&namespace="
              + team;
      return caller.to(
          method,
          path,
          method.equals("GET") ? "" : Secured.JSON.writeValueAsString(bodyFor(this, body)));
    }

    private String subject() {
      if (pattern.matches("/v1/(client/.*|allocation/.*)")) {
        return allocation.path("ID").asString();
      }
      if (pattern.matches("/v1/(node|steppe/agent|steppe/node)/.*")) {
        return node.id().toString();
      }
      if (pattern.startsWith("/v1/evaluation/")) {
        return allocation.path("EvalID").asString();
      }
      if (pattern.startsWith("/v1/scaling/policy/")) {
        return ROOT.get("/v1/scaling/policies?namespace=" + team).each("ID").getFirst();
      }
      if (pattern.startsWith("/v1/steppe/proposal/")) {
        return proposal;
      }
      if (pattern.startsWith("/v1/deployment/")) {
        return deployment;
      }
      if (pattern.startsWith("/v1/acl/token/")) {
        return ROOT.accessor();
      }
      return pattern.startsWith("/v1/namespace/") ? team : "web";
    }
  }

  @BeforeAll
  static void runATeamsJob() {
    team = Secured.newNamespace();
    node = Secured.node(team);
    ROOT.put("/v1/jobs", Secured.request(Secured.file(team, "scaling { max = 3 }", "one"))).json();
    allocation = ROOT.get("/v1/allocations?namespace=" + team).json().get(0);
    deployment = ROOT.get("/v1/deployments?namespace=" + team).each("ID").getFirst();
    // Enough for a body that each route can read, so that none refuses for another reason first.
    Map<String, Object> fields = new HashMap<>(Secured.request(Secured.file(team, "", "two")));
    fields.putAll(
        Map.of(
            "JobHCL",
            Secured.file(team, "", "two"),
            "Context",
            "all",
            "Items",
            Map.of("a", "b"),
            "Volume",
            Map.of()));
    fields.put("Message", "why");
    fields.put("Runs", List.of(Map.of("Job", fields.get("Job"))));
    proposal =
        ROOT.put("/v1/steppe/proposals", bodyFor(new Route("PUT", "/v1/steppe/proposals"), fields))
            .json()
            .at("/Proposal/ID")
            .asString();
    body = fields;
  }

  /** Those of the fields that the route knows, since it would refuse the others. */
  static Map<String, Object> bodyFor(Route route, Map<String, Object> fields) {
    return Stream.ofNullable(handlers().get(route))
        .flatMap(handler -> Stream.of(handler.getMethodParameters()))
        .filter(parameter ->
            parameter.hasParameterAnnotation(RequestBody.class)
                && parameter.getParameterType().isRecord())
        .flatMap(parameter -> Stream.of(parameter.getParameterType().getRecordComponents()))
        .map(WireNames::of)
        .filter(fields::containsKey)
        .collect(Collectors.toMap(key -> key, fields::get));
  }

  static Map<Route, HandlerMethod> handlers() {
    Map<Route, HandlerMethod> routes = new HashMap<>();
    SERVER
        .beans(RequestMappingHandlerMapping.class)
        .values()
        .forEach(mapping ->
            mapping
                .getHandlerMethods()
                .forEach((info, handler) -> {
                  Set<RequestMethod> methods = info.getMethodsCondition().getMethods();
                  for (RequestMethod method :
                      methods.isEmpty() ? Set.of(RequestMethod.GET, RequestMethod.PUT) : methods) {
                    info.getPatternValues()
                        .forEach(pattern -> routes.put(new Route(method.name(), pattern), handler));
                  }
                }));
    return routes;
  }

  private static List<Route> routes() {
    Stream<Route> actuator =
        Stream.of("", "/health", "/metrics", "/prometheus")
            .map(path -> new Route("GET", "/actuator" + path));
    // That controller only names the parts of Nomad that Steppe does not have.
    Stream<Route> served =
        handlers().entrySet().stream()
            .filter(route ->
                !route.getValue().getBeanType().getSimpleName().equals("UnsupportedController"))
            .map(Map.Entry::getKey);
    return Stream.concat(served, actuator).toList();
  }

  @SafeVarargs
  private static void reachesOnly(
      Function<Route, HttpRequest.Builder> request, List<String>... allowed) {
    List<String> patterns = new ArrayList<>();
    for (List<String> some : allowed) {
      patterns.addAll(some);
    }
    List<String> wrong = new ArrayList<>();
    for (Route route : routes()) {
      var response = Secured.open(request.apply(route));
      response.body().close();
      int status = response.statusCode();

      if (status == 500 || (status != 403) != route.isAmong(patterns)) {
        wrong.add(route + " answered " + status);
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void everyRouteHasOneRule() {
    assertThat(handlers())
        .hasSizeGreaterThan(100)
        .allSatisfy((route, handler) -> {
          if (route.pattern().startsWith("/v1/")) {
            assertThat(RouteGuard.ruleOf(handler))
                .as("@Allow on %s", handler)
                .hasValueSatisfying(rule ->
                    assertThat(rule.value() == Who.NOBODY).isNotEqualTo(rule.with().length == 0));
          }
        });
  }

  @Test
  void aRouteWithoutARuleIsDenied() throws NoSuchMethodException {
    var unruled = new HandlerMethod(new Object(), "toString");

    assertThatThrownBy(() -> SERVER.bean(RouteGuard.class).preHandle(null, null, unruled))
        .hasMessageStartingWith("Permission denied: no rule");
  }

  @Test
  void withNoToken() {
    reachesOnly(route -> route.by(NOBODY), OPEN);
  }

  @Test
  void withAReadOnlyToken() {
    Secured reader =
        Secured.holding(
            Secured.unique("reader"),
            """
            namespace '%s' {
              policy = 'read'
              variables {
                path '*' { capabilities = ['read'] }
              }
            }
            node { policy = 'read' }
            agent { policy = 'read' }
            operator { policy = 'read' }
            """
                .formatted(team));

    reachesOnly(route -> route.by(reader), OPEN, ANY_CLIENT, READER);
  }

  @Test
  void withATokenThatOnlyPlans() {
    Secured planner =
        Secured.holding(
            Secured.unique("planner"),
            """
            namespace '%s' {
              capabilities = ['plan-job']
              variables {
                path 'unrelated' { capabilities = ['list'] }
              }
            }
            """
                .formatted(team));
    reachesOnly(
        route -> route.by(planner),
        OPEN,
        ANY_CLIENT,
        List.of(
            "PUT /v1/(steppe/)?job/ID/plan",
            "PUT /v1/steppe/jobs/fit",
            "GET /v1/(jobs|namespace/ID)"));
  }

  @Test
  void withAnotherNamespacesToken() {
    Secured neighbour =
        Secured.holding(
            Secured.unique("neighbour"),
            """
            namespace '%s' {
              policy = 'write'
              capabilities = ['alloc-node-exec']
              variables {
                path '*' { capabilities = ['read', 'write', 'destroy'] }
              }
            }
            """
                .formatted(Secured.newNamespace()));

    reachesOnly(route -> route.by(neighbour), OPEN, ANY_CLIENT);
  }

  @Test
  void withAnotherNodesCredential() {
    String secret = Secured.node(Secured.unique("dc")).credentials().secret();

    reachesOnly(
        route ->
            route
                .by(new Secured(secret))
                .header(Protocol.SECRET_HEADER, secret)
                .header(Protocol.GENERATION_HEADER, "1"),
        OPEN);
  }

  @Test
  void withAJoinToken() {
    Secured join = Secured.issued(Map.of("Type", "node"));

    reachesOnly(route -> route.by(join), OPEN);
  }
}

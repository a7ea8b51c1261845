package dev.steppe.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.steppe.dev.vault.LocalVault;
import dev.steppe.e2e.harness.Http;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real Vault as a company's OIDC provider. */
final class VaultProvider implements AutoCloseable {
  private static final String PROVIDER = "identity/oidc/provider/company";

  /** In place of Vault's own page, which some builds lack. It makes the same two calls. */
  private static final String LOGIN_PAGE =
      """
      <!DOCTYPE html>
      <link rel="icon" href="data:,">
      <form><label>User <input name="user"></label><button>Log in</button></form>
      <script>
        document.forms[0].onsubmit = async (event) => {
          event.preventDefault();
          const user = event.target.user.value;
          const login = await fetch("/v1/auth/userpass/login/" + user, { method: "POST", body: JSON.stringify({ password: user }) });
          const headers = { "X-Vault-Token": (await login.json()).auth.client_token };
          const granted = await fetch("/v1/%s/authorize" + location.search, { headers });
          location = new URLSearchParams(location.search).get("redirect_uri") + "?" + new URLSearchParams(await granted.json());
        };
      </script>
      """
          .formatted(PROVIDER);

  private final LocalVault vault =
      LocalVault.start(
              LocalVault.locate(System.err::println),
              TestServices.newFolder(),
              OptionalInt.of(TestServices.freePort()))
          .unseal();
  private final String root = vault.rootToken();
  private final List<String> redirects;

  VaultProvider(List<String> redirects) throws IOException {
    this.redirects = redirects;
    call(root, "PUT", "sys/auth/userpass", Map.of("type", "userpass"));
    call(
        root,
        "PUT",
        "identity/oidc/scope/profile",
        Map.of(
            "template",
            "{\"email\": {{identity.entity.metadata.email}}, \"groups\": {{identity.entity.groups.names}}}"));
    call(
        root,
        "PUT",
        "identity/oidc/client/steppe",
        Map.of("redirect_uris", redirects, "assignments", "allow_all"));
    call(
        root,
        "PUT",
        PROVIDER,
        Map.of(
            "issuer",
            vault.address().toString(),
            "allowed_client_ids",
            "*",
            "scopes_supported",
            "profile"));
    call(root, "PUT", "identity/oidc/config", Map.of("issuer", vault.address().toString()));
    call(
        root,
        "PUT",
        "identity/oidc/role/pipeline",
        Map.of(
            "key",
            "default",
            "client_id",
            "steppe-ci",
            "template",
            "{\"groups\": {{identity.entity.groups.names}}}"));
    call(
        root,
        "PUT",
        "sys/policies/acl/pipeline",
        Map.of("policy", "path \"identity/oidc/token/pipeline\" { capabilities = [\"read\"] }"));
  }

  /** Makes a user, and a group of which they are the only member. */
  void add(String user, String group) {
    call(
        root,
        "PUT",
        "auth/userpass/users/" + user,
        Map.of("password", user, "token_policies", "pipeline"));
    String entity = logIn(user).path("entity_id").asString();
    call(
        root,
        "PUT",
        "identity/entity/id/" + entity,
        Map.of("metadata", Map.of("email", user + "@example.com")));
    call(root, "PUT", "identity/group", Map.of("name", group, "member_entity_ids", entity));
  }

  String oidcConfig() {
    JsonNode client = call(root, "GET", "identity/oidc/client/steppe", Map.of()).path("data");
    return JsonMapper.shared()
        .writeValueAsString(
            Map.of(
                "OIDCDiscoveryURL",
                vault.address() + "/v1/" + PROVIDER,
                "OIDCClientID",
                client.path("client_id"),
                "OIDCClientSecret",
                client.path("client_secret"),
                "OIDCScopes",
                List.of("profile"),
                "AllowedRedirectURIs",
                redirects,
                "ListClaimMappings",
                Map.of("groups", "groups")));
  }

  String jwtConfig() {
    return JsonMapper.shared()
        .writeValueAsString(
            Map.of(
                "OIDCDiscoveryURL",
                vault.address() + "/v1/identity/oidc",
                "BoundAudiences",
                List.of("steppe-ci"),
                "ListClaimMappings",
                Map.of("groups", "groups")));
  }

  String jwtOf(String user) {
    return call(
            logIn(user).path("client_token").asString(),
            "GET",
            "identity/oidc/token/pipeline",
            Map.of())
        .at("/data/token")
        .asString();
  }

  /** Logs in on the page that {@code leave} sends the browser to. */
  void logIn(Page page, String user, Runnable leave) {
    page.route(
        url -> url.startsWith(vault.address() + "/ui/"),
        route ->
            route.fulfill(
                new Route.FulfillOptions().setContentType("text/html").setBody(LOGIN_PAGE)));
    leave.run();
    page.getByLabel("User").fill(user);
    page.getByText("Log in").click();
    // While it has routes, the page's requests go on only during a call to Playwright.
    page.waitForCondition(() -> !page.url().startsWith(vault.address() + "/"));
  }

  private JsonNode logIn(String user) {
    return call("", "PUT", "auth/userpass/login/" + user, Map.of("password", user)).path("auth");
  }

  private JsonNode call(String token, String method, String path, Map<String, ?> body) {
    var answer =
        Http.send(
            HttpRequest.newBuilder(vault.address().resolve("/v1/" + path))
                .header("X-Vault-Token", token)
                .method(
                    method,
                    HttpRequest.BodyPublishers.ofString(
                        JsonMapper.shared().writeValueAsString(body))));
    assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 204);
    return Http.json(answer);
  }

  @Override
  public void close() {
    vault.close();
  }
}

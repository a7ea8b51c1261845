package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.NOBODY;
import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.PlainObject;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import dev.steppe.api.platform.auth.Secured.Reply;
import dev.steppe.api.testing.TestServer;
import dev.steppe.testing.TestCertificate;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.nio.file.Files;
import java.security.PublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Signing in with OIDC and with a JWT, what that gives, and what is refused. */
class LoginTest {
  private static final String REDIRECT = "http://localhost:4649/oidc/callback";
  private static final String NONCE = "a-nonce-that-is-long-enough";
  private static final String SECRET = "the-clients-secret";
  private static final RSAKey OTHER_KEY = TestProvider.newKey();

  private final String team = Secured.newNamespace();
  private final String oidc = team + "-OIDC";
  private final String jwt = team + "-JWT";
  private TestProvider provider;
  private String role;

  @BeforeEach
  void giveAGroupARoleByBothMethods() throws IOException {
    provider = new TestProvider();
    ROOT.put(
            "/v1/acl/policy/" + team,
            Map.of(
                "Rules",
                "namespace \"%s\" {\npolicy = \"write\"\ncapabilities = [\"approve-plan\"]\n}"
                    .formatted(team)))
        .json();
    role =
        ROOT.put("/v1/acl/role", Map.of("Name", team, "Policies", List.of(Map.of("Name", team))))
            .json()
            .path("ID")
            .asString();
    method("OIDC", Map.of()).json();
    method("JWT", Map.of()).json();
    rule(oidc, "devs in list.groups", "role", team).json();
    rule(jwt, "devs in list.groups", "role", team).json();
  }

  @AfterEach
  void stop() {
    provider.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"OIDC", "JWT"})
  void aMemberGetsTheRoleAndNothingMore(String type) {
    JsonNode token = login(type, Map.of()).json();
    var ann = new Secured(token.path("SecretID").asString());

    assertThat(token.path("Name").asString()).isEqualTo("ann@example.com");
    assertThat(token.path("ExpirationTTL").asString()).isEqualTo("1h");
    assertThat(token.path("Roles").findValuesAsString("Name")).containsExactly(team);
    assertThat(ann.get("/v1/acl/roles").each("Name")).containsExactly(team);
    assertThat(ann.get("/v1/acl/policy/self").each("Name")).containsExactly(team);
    ann.get("/v1/jobs?namespace=" + team).json();
    ann.get("/v1/jobs").isRefused(403, "Permission denied");
    Reply audit = ROOT.get("/v1/steppe/audit?subject=" + ann.accessor());
    assertThat(audit.each("Actor")).containsExactly("ann@example.com");
    assertThat(audit.text()).contains("token.login", provider.issuer() + " 1");

    login(type, Map.of("groups", List.of("devs-not"))).isRefused(403, "no binding rule");
    ROOT.delete("/v1/acl/role/" + role);
    ann.get("/v1/jobs?namespace=" + team).isRefused(403, "Permission denied");
  }

  @ParameterizedTest
  @ValueSource(strings = {"OIDC", "JWT"})
  void aTokenThatIsNotForUsOrNotForNowIsRefused(String type) {
    long now = Instant.now().getEpochSecond();
    login(type, Map.of("aud", "another")).isRefused(403, "audience");
    login(type, Map.of("aud", "")).isRefused(403, "audience");
    login(type, Map.of("iss", "https://elsewhere.example")).isRefused(403, "issuer");
    login(type, Map.of("exp", now - 90)).isRefused(403, "expired");
    login(type, Map.of("exp", "")).isRefused(403, "no expiry");
    login(type, Map.of("nbf", now + 300)).isRefused(403, "not valid yet");
    login(type, Map.of("sub", "")).isRefused(403, "subject");
    login(type, Map.of(), claims -> TestProvider.sign(OTHER_KEY, claims))
        .isRefused(403, "signature");
    login(type, Map.of(), claims -> new PlainObject(new Payload(claims)).serialize())
        .isRefused(403, "signature");
    login(type, Map.of(), LoginTest::signedWithThePublicKey).isRefused(403, "signature");
    login(type, Map.of(), _ -> "nonsense").isRefused(403, "malformed");

    method(type, Map.of("BoundAudiences", List.of(), "ExpirationLeeway", "5m")).json();
    login(type, Map.of("aud", "another")).isRefused(403, "audience");
    login(type, Map.of("exp", now - 90, "aud", type.equals("JWT") ? "" : "steppe")).json();
  }

  @Test
  void aSignInEndsOnlyForTheClientThatBeganItAndOnlyOnce() {
    login("OIDC", Map.of("nonce", "another")).isRefused(403, "nonce");
    login("OIDC", Map.of("nonce", "")).isRefused(403, "nonce");
    login("OIDC", Map.of("azp", "another")).isRefused(403, "audience");
    login("OIDC", Map.of("sub", "2")).isRefused(403, "another subject");
    NOBODY
        .put(
            "/v1/acl/oidc/auth-url",
            Map.of("AuthMethodName", oidc, "RedirectURI", REDIRECT + "/x", "ClientNonce", NONCE))
        .isRefused(400, "AllowedRedirectURIs");
    NOBODY
        .put(
            "/v1/acl/login", Map.of("AuthMethodName", oidc, "LoginToken", signed(claims(Map.of()))))
        .isRefused(400, "type OIDC");

    Map<String, Object> ours = authorized(Map.of(), LoginTest::signed);
    finish(with(ours, Map.of("ClientNonce", NONCE + "x"))).isRefused(403, "did not begin");
    finish(with(ours, Map.of("State", "9" + ours.get("State")))).isRefused(403, "did not begin");
    finish(with(ours, Map.of("Iss", "https://elsewhere.example"))).isRefused(403, "issuer");
    // Someone else's code does not go with our verifier.
    finish(with(ours, Map.of("Code", authorized(Map.of(), LoginTest::signed).get("Code"))))
        .isRefused(403, "invalid_grant");
    finish(ours).json();
    finish(ours).isRefused(403, "invalid_grant");
  }

  @Test
  void anotherServerFinishesASignIn() {
    method("OIDC", Map.of("OIDCClientSecret", "")).json();
    String body = Secured.JSON.writeValueAsString(authorized(Map.of(), LoginTest::signed));

    try (TestServer other =
        TestServer.start(SERVER.database(), Map.of("steppe.acl.enabled", true))) {
      Reply reply =
          Secured.send(
              NOBODY
                  .to("PUT", "/", body)
                  .uri(other.address().resolve("/v1/acl/oidc/complete-auth")));

      holder(reply).get("/v1/jobs?namespace=" + team).json();
    }
  }

  @Test
  void anAuthorWhoSignsInAgainUnderAnotherNameCannotApprove() {
    ROOT.put("/v1/namespace", Map.of("Name", team, "Meta", Map.of("steppe_approval", "required")))
        .json();
    Reply proposed =
        holder(login("OIDC", Map.of()))
            .put(
                "/v1/steppe/proposals?namespace=" + team,
                with(Secured.request(Secured.file(team, "", "one")), Map.of("Message", "why")));
    String approve =
        "/v1/steppe/proposal/%s/approve".formatted(proposed.json().at("/Proposal/ID").asString());

    for (String type : List.of("OIDC", "JWT")) {
      Secured renamed = holder(login(type, Map.of("email", "not-ann@example.com")));
      renamed.put(approve, Map.of()).isRefused(403, "the author");
      ROOT.put("/v1/acl/token/" + renamed.accessor(), Map.of("Name", "other", "Type", "management"))
          .json();
      renamed.put(approve, Map.of()).isRefused(403, "the author");
    }
    Secured impostor =
        holder(
            login("JWT", Map.of("sub", "3", "email", "ann@example.com", "email_verified", false)));
    assertThat(impostor.get("/v1/acl/token/self").json().path("Name").asString())
        .doesNotContain("ann@");
    holder(login("JWT", Map.of("sub", "2", "email", "bob@example.com")))
        .put(approve, Map.of())
        .json();
  }

  @Test
  void theClientSecretReachesTheProviderAndNobodyElse() {
    JsonNode shown = ROOT.get("/v1/acl/auth-method/" + oidc).json();
    assertThat(ROOT.put("/v1/acl/auth-method/" + oidc, shown).json()).isEqualTo(shown);
    login("OIDC", Map.of()).json();

    assertThat(provider.lastAuthorization)
        .isEqualTo(
            "Basic " + Base64.getEncoder().encodeToString(("steppe:" + SECRET).getBytes(UTF_8)));
    assertThat(shown.at("/Config/OIDCClientSecret").asString()).isEqualTo("redacted");
    assertThat(ROOT.get("/v1/steppe/audit?kind=auth-method&subject=" + oidc).text())
        .contains("auth-method.create")
        .doesNotContain(SECRET);
    assertThat(
            SERVER
                .bean(JdbcClient.class)
                .sql(
                    "SELECT state::text FROM auth_method UNION ALL SELECT encode(sealed, 'escape') FROM variable")
                .query(String.class)
                .list())
        .noneMatch(row -> row.contains(SECRET));
    assertThat(NOBODY.get("/v1/acl/auth-methods").text())
        .contains(oidc)
        .doesNotContain(provider.issuer());
    NOBODY.get("/v1/acl/auth-methods?index=999999").isRefused(403, "blocking");
    method(
            "OIDC",
            Map.of(
                "OIDCClientSecret", "redacted", "OIDCDiscoveryURL", provider.issuer() + "/other"))
        .isRefused(400, "OIDCClientSecret itself");
  }

  @Test
  void rulesReadMappedClaimsAndOneThatCannotBeTestedGivesNothing() {
    rule(jwt, "", "policy", "${value.team}").json();
    rule(jwt, "value.team == root", "management", "").json();
    assertThat(
            login("JWT", Map.of("groups", "", "org", Map.of("team", team)))
                .json()
                .at("/Policies/0")
                .asString())
        .isEqualTo(team);
    assertThat(login("JWT", Map.of("org", Map.of("team", "root"))).json().path("Type").asString())
        .isEqualTo("management");
    login("JWT", Map.of("groups", "", "org", Map.of("team", "none-such")))
        .isRefused(403, "no binding rule");
    login("JWT", Map.of("groups", "devs")).json();
    provider.userInfo =
        Map.of("sub", "1", "groups", List.of("devs"), "email", "unsigned@example.com");
    assertThat(login("OIDC", Map.of("groups", "")).json().path("Name").asString())
        .isEqualTo("ann@example.com");

    rule(jwt, "value.team != contractors", "management", "").json();
    method("JWT", Map.of("ClaimMappings", Map.of())).json();
    assertThat(
            login("JWT", Map.of("org", Map.of("team", "contractors")))
                .json()
                .path("Type")
                .asString())
        .isEqualTo("client");
  }

  @Test
  void aTokensNameAlwaysTellsPeopleApart() {
    Map<String, Object> inATeam = Map.of("org", Map.of("team", "a\nb"));
    assertThat(tokenName("${auth_method_type}", inATeam)).isEqualTo("JWT ann@example.com");
    assertThat(tokenName("ci-${value.team}", inATeam)).isEqualTo("ci-a b");
    assertThat(tokenName("ci-${value.team}", Map.of())).isEqualTo("ann@example.com");
  }

  private String tokenName(String format, Map<String, Object> claims) {
    ROOT.put("/v1/acl/auth-method/" + jwt, Map.of("TokenNameFormat", format)).json();
    return login("JWT", claims).json().path("Name").asString();
  }

  @Test
  void keysMayBeGivenOrFetchedFromAnAddress() throws JOSEException {
    String pem = pem(TestProvider.KEY.toPublicKey());
    for (Map<String, ?> keys :
        List.of(
            Map.of("JWTValidationPubKeys", List.of(pem)),
            Map.of("JWKSURL", provider.issuer() + "/keys"))) {
      method(
              "JWT",
              with(keys, Map.of("OIDCDiscoveryURL", "", "BoundIssuer", List.of(provider.issuer()))))
          .json();
      login("JWT", Map.of()).json();
      login("JWT", Map.of("iss", "another")).isRefused(403, "issuer");
      login("JWT", Map.of(), claims -> TestProvider.sign(OTHER_KEY, claims))
          .isRefused(403, "signature");
    }
    method("JWT", Map.of("OIDCDiscoveryURL", provider.issuer() + "/other")).json();
    login("JWT", Map.of()).isRefused(503, "issuer in the provider's discovery document");
    method(
            "JWT",
            Map.of(
                "OIDCDiscoveryURL", "", "JWKSURL", "http://127.0.0.1:" + TestServices.freePort()))
        .json();
    login("JWT", Map.of()).isRefused(503, "could not get its keys");
  }

  @Test
  void onlyTheNamedAlgorithmsAreAccepted() throws JOSEException {
    ECKey key = new ECKeyGenerator(Curve.P_256).generate();
    List<String> keys =
        List.of(
            pem(TestProvider.KEY.toPublicKey()),
            pem(new ECKeyGenerator(Curve.P_384).generate().toPublicKey()),
            pem(key.toPublicKey()));
    var token = new JWSObject(new JWSHeader(JWSAlgorithm.ES256), new Payload(claims(Map.of())));
    token.sign(new ECDSASigner(key));

    method("JWT", Map.of("OIDCDiscoveryURL", "", "JWTValidationPubKeys", keys)).json();
    login("JWT", Map.of(), _ -> token.serialize()).isRefused(403, "SigningAlgs");

    method(
            "JWT",
            Map.of(
                "OIDCDiscoveryURL",
                "",
                "JWTValidationPubKeys",
                keys,
                "SigningAlgs",
                List.of("ES256")))
        .json();
    login("JWT", Map.of(), _ -> token.serialize()).json();
    login("JWT", Map.of()).isRefused(403, "SigningAlgs");
  }

  @Test
  void aProviderOverTlsIsTrustedOnlyWithItsAuthority() throws IOException {
    TestCertificate certificate = TestCertificate.create();
    provider.close();
    provider = TestProvider.withTls(certificate);

    method("OIDC", Map.of()).json();
    NOBODY
        .put(
            "/v1/acl/oidc/auth-url",
            Map.of("AuthMethodName", oidc, "RedirectURI", REDIRECT, "ClientNonce", NONCE))
        .isRefused(503, "SSLHandshakeException");

    method("OIDC", Map.of("DiscoveryCaPem", List.of(Files.readString(certificate.certificate()))))
        .json();
    login("OIDC", Map.of()).json();
  }

  @Test
  void oneAccountCannotFillTheTableOfTokens() {
    JdbcClient jdbc = SERVER.bean(JdbcClient.class);
    String account = provider.issuer() + " 1";
    login("JWT", Map.of()).json();
    jdbc.sql(
            """
            INSERT INTO acl_token (accessor, secret_hash, state, expires_at, create_index, modify_index, created_at, modified_at, account)
            SELECT gen_random_uuid(), uuid_send(gen_random_uuid()), state, expires_at, 1, 1, now(), now(), account
            FROM acl_token, generate_series(1, 999) WHERE account = ?
            """)
        .param(account)
        .update();
    try {
      login("JWT", Map.of()).isRefused(403, "1000 tokens");
      login("JWT", Map.of("sub", "2")).json();
    } finally {
      jdbc.sql("DELETE FROM acl_token WHERE account = ?").param(account).update();
    }
  }

  @Test
  void mistakesAreRefusedByName() {
    method("JWT", Map.of("OIDCDiscoveryURL", "http://id.example.com")).isRefused(400, "https");
    method("JWT", Map.of("JWKSURL", provider.issuer())).isRefused(400, "exactly one");
    method("JWT", Map.of("SigningAlgs", List.of("HS256"))).isRefused(400, "SigningAlgs");
    method("JWT", Map.of("JWTValidationPubKeys", List.of("key"))).isRefused(400, "PEM");
    method("JWT", Map.of("JWKSCACert", "file:ca.pem")).isRefused(400, "PEM");
    method("OIDC", Map.of("VerboseLogging", true)).isRefused(400, "VerboseLogging");
    method("OIDC", Map.of("OIDCClientAssertion", Map.of("KeySource", "nomad")))
        .isRefused(400, "OIDCClientAssertion");
    rule(jwt, "devs in", "role", team).isRefused(400, "character 8");
    rule(jwt, "devs not in list.gruops", "role", team).isRefused(400, "list.gruops");
    rule(jwt, "not (value.team is nil)", "role", team).isRefused(400, "is not empty");
    rule(jwt, "", "role", "${value.tema}").isRefused(400, "value.team");
    rule(jwt, "", "management", team).isRefused(400, "BindName");
    ROOT.put("/v1/acl/role", Map.of("Name", team, "Policies", List.of(Map.of("Name", team))))
        .isRefused(400, "already exists");
    ROOT.put("/v1/acl/role", Map.of("Name", "r", "Policies", List.of(Map.of("Name", "none-such"))))
        .isRefused(400, "no policy");
    NOBODY
        .put("/v1/acl/login", Map.of("AuthMethodName", "a\0b", "LoginToken", "x"))
        .isRefused(400, "no auth method");

    ROOT.delete("/v1/acl/auth-method/" + jwt);
    assertThat(ROOT.get("/v1/acl/binding-rules").each("AuthMethod"))
        .contains(oidc)
        .doesNotContain(jwt);
  }

  @Test
  void aOneTimeTokenWorksOnceAndNotPastItsTimeOrItsToken() {
    Secured ann = Secured.issued(Map.of("Type", "client", "Roles", List.of(Map.of("Name", team))));
    JdbcClient jdbc = SERVER.bean(JdbcClient.class);
    String once = oneTime(ann);
    assertThat(jdbc.sql("SELECT t::text FROM one_time_token t").query(String.class).list())
        .noneMatch(row -> row.contains(ann.secret()) || row.contains(once));

    new Secured(once).get("/v1/acl/token/self").isRefused(403, "Permission denied");
    assertThat(exchange(once).json().at("/Token/SecretID").asString()).isEqualTo(ann.secret());
    exchange(once).isRefused(403, "used");

    String late = oneTime(ann);
    jdbc.sql("UPDATE one_time_token SET expires_at = expires_at - interval '11 minutes'").update();
    exchange(late).isRefused(403, "expired");

    String orphan = oneTime(ann);
    ROOT.delete("/v1/acl/token/" + ann.accessor());
    exchange(orphan).isRefused(403, "Permission denied");
  }

  private static String oneTime(Secured holder) {
    return holder
        .put("/v1/acl/token/onetime", Map.of())
        .json()
        .at("/OneTimeToken/OneTimeSecretID")
        .asString();
  }

  private static Reply exchange(String secret) {
    return NOBODY.put("/v1/acl/token/onetime/exchange", Map.of("OneTimeSecretID", secret));
  }

  private Reply method(String type, Map<String, ?> changes) {
    Map<String, Object> config =
        with(
            Map.of(
                "OIDCDiscoveryURL",
                provider.issuer(),
                "BoundAudiences",
                List.of("steppe"),
                "ClaimMappings",
                Map.of("/org/team", "team"),
                "ListClaimMappings",
                Map.of("groups", "groups")),
            type.equals("JWT")
                ? Map.of()
                : Map.of(
                    "OIDCClientID",
                    "steppe",
                    "OIDCClientSecret",
                    SECRET,
                    "AllowedRedirectURIs",
                    List.of(REDIRECT)));
    return ROOT.put(
        "/v1/acl/auth-method",
        Map.of(
            "Name",
            team + "-" + type,
            "Type",
            type,
            "TokenLocality",
            "local",
            "MaxTokenTTL",
            "1h",
            "Config",
            with(config, changes)));
  }

  private static Reply rule(String method, String selector, String type, String name) {
    return ROOT.put(
        "/v1/acl/binding-rule",
        Map.of("AuthMethod", method, "Selector", selector, "BindType", type, "BindName", name));
  }

  private Reply login(String type, Map<String, ?> changes) {
    return login(type, changes, LoginTest::signed);
  }

  private Reply login(
      String type, Map<String, ?> changes, Function<Map<String, Object>, String> signer) {
    return type.equals("OIDC")
        ? finish(authorized(changes, signer))
        : NOBODY.put(
            "/v1/acl/login",
            Map.of("AuthMethodName", jwt, "LoginToken", signer.apply(claims(changes))));
  }

  /** The request that would finish a new sign-in. */
  private Map<String, Object> authorized(
      Map<String, ?> changes, Function<Map<String, Object>, String> signer) {
    Map<String, Object> request =
        Map.of("AuthMethodName", oidc, "RedirectURI", REDIRECT, "ClientNonce", NONCE);
    String address = NOBODY.put("/v1/acl/oidc/auth-url", request).json().path("AuthURL").asString();
    String idToken =
        signer.apply(
            claims(with(Map.of("nonce", TestProvider.parameter(address, "nonce")), changes)));
    return with(
        request,
        Map.of(
            "State",
            TestProvider.parameter(address, "state"),
            "Code",
            provider.grant(address, idToken)));
  }

  private static Reply finish(Map<String, Object> request) {
    return NOBODY.put("/v1/acl/oidc/complete-auth", request);
  }

  /** Empty text removes a claim. */
  private Map<String, Object> claims(Map<String, ?> changes) {
    Map<String, Object> claims =
        with(
            Map.of(
                "iss",
                provider.issuer(),
                "sub",
                "1",
                "aud",
                "steppe",
                "exp",
                Instant.now().getEpochSecond() + 600,
                "email",
                "ann@example.com",
                "groups",
                List.of("all", "devs")),
            changes);
    claims.values().removeIf(""::equals);
    return claims;
  }

  private static String signed(Map<String, Object> claims) {
    return TestProvider.sign(TestProvider.KEY, claims);
  }

  private static String signedWithThePublicKey(Map<String, Object> claims) {
    try {
      var token = new JWSObject(new JWSHeader(JWSAlgorithm.HS256), new Payload(claims));
      token.sign(new MACSigner(TestProvider.KEY.toPublicKey().getEncoded()));
      return token.serialize();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(PublicKey key) {
    return "-----BEGIN PUBLIC KEY-----\r\n%s\r\n-----END PUBLIC KEY-----"
        .formatted(Base64.getMimeEncoder().encodeToString(key.getEncoded()));
  }

  private static Secured holder(Reply login) {
    return new Secured(login.json().path("SecretID").asString());
  }

  private static Map<String, Object> with(Map<String, ?> base, Map<String, ?> changes) {
    Map<String, Object> all = new HashMap<>(base);
    all.putAll(changes);
    return all;
  }
}

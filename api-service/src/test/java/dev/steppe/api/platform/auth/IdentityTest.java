package dev.steppe.api.platform.auth;

import static dev.steppe.api.platform.auth.Secured.NOBODY;
import static dev.steppe.api.platform.auth.Secured.ROOT;
import static dev.steppe.api.platform.auth.Secured.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.steppe.api.allocation.AssignedAllocation;
import dev.steppe.api.identity.WorkloadIdentities;
import dev.steppe.api.testing.TestNode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a task's identity says, and what it opens. */
class IdentityTest {
  private static final String IDENTITIES =
      """
      identity { env = true }
      identity {
        name = "outside"
        aud  = ["example.com"]
        ttl  = "10m"
      }
      driver =\
      """;

  private final String team = Secured.newNamespace();
  private final String inTeam = "?namespace=" + team;
  private TestNode node;
  private AssignedAllocation assigned;

  @BeforeEach
  void runATask() {
    node = TestNode.joinCurrent(SERVER, team, Secured.LISTENER, Secured.JOIN_TOKEN);
    ROOT.put(
            "/v1/jobs",
            Secured.request(Secured.file(team, "", "one").replace("driver =", IDENTITIES)))
        .json();
    assigned = Awaitility.await().until(node::work, work -> !work.isEmpty()).getFirst();
  }

  @Test
  void itHasNomadsClaimsAndVerifiesWithThePublishedKeysThroughARotation() throws Exception {
    SignedJWT before = SignedJWT.parse(sign("outside"));
    Secured own = new Secured(sign("default"));
    ROOT.put("/v1/operator/keyring/rotate", Map.of()).json();
    SignedJWT after = SignedJWT.parse(sign("outside"));

    JWTClaimsSet claims = before.getJWTClaimsSet();
    assertThat(claims.getClaims())
        .containsEntry("nomad_namespace", team)
        .containsEntry("nomad_job_id", "web")
        .containsEntry("nomad_allocation_id", assigned.allocation().id().toString())
        .containsEntry("nomad_task", "main")
        .containsEntry("sub", "global:%s:web:app:main:outside".formatted(team))
        .containsEntry("aud", List.of("example.com"));
    assertThat(
            Duration.between(
                claims.getIssueTime().toInstant(), claims.getExpirationTime().toInstant()))
        .isBetween(Duration.ofSeconds(600), Duration.ofSeconds(601));
    JWKSet keys = JWKSet.parse(NOBODY.get("/.well-known/jwks.json").text());
    assertThat(keys.containsNonPublicKeys()).isFalse();
    assertThat(after.getHeader().getKeyID()).isNotEqualTo(before.getHeader().getKeyID());
    for (SignedJWT token : List.of(before, after)) {
      assertThat(
              token.verify(
                  new RSASSAVerifier(keys.getKeyByKeyId(token.getHeader().getKeyID()).toRSAKey())))
          .isTrue();
    }
    assertThat(own.get("/v1/services" + inTeam).json()).isEmpty();
    NOBODY.get("/.well-known/openid-configuration").isRefused(404, "steppe.identity.issuer");
  }

  @Test
  void itReadsItsOwnVariablesAndWhatABoundPolicyAllows() {
    for (String path : List.of("nomad/jobs/web/app", "nomad/jobs/other", "shared")) {
      ROOT.put("/v1/var/" + path + inTeam, Map.of("Items", Map.of("k", "v"))).json();
    }
    Secured task = new Secured(sign("default"));
    assertThat(task.get("/v1/vars" + inTeam).each("Path")).containsExactly("nomad/jobs/web/app");
    assertThat(task.get("/v1/var/nomad/jobs/web/app" + inTeam).json().at("/Items/k").asString())
        .isEqualTo("v");
    task.put("/v1/var/nomad/jobs/web/app" + inTeam, Map.of("Items", Map.of("k", "w")))
        .isRefused(403, "Permission denied");
    for (String closed :
        List.of(
            "/v1/var/nomad/jobs/other" + inTeam,
            "/v1/var/nomad/jobs",
            "/v1/job/web" + inTeam,
            "/v1/nodes",
            "/v1/services")) {
      task.get(closed).isRefused(403, "Permission denied");
    }

    bind(Map.of("Namespace", team, "JobID", "web", "Group", "app", "Task", "other"));
    task.get("/v1/var/shared" + inTeam).isRefused(403, "Permission denied");
    bind(Map.of("Namespace", team, "JobID", "web"));
    assertThat(task.get("/v1/var/shared" + inTeam).json().at("/Items/k").asString()).isEqualTo("v");
    assertThat(task.get("/v1/acl/policy/self").each("Name")).containsExactly(team);
  }

  @Test
  void itEndsWithItsAllocationAndIsRefusedIfAlteredOrMeantForOthers() {
    String token = sign("default");
    String[] parts = token.split("\\.", -1);
    String payload = new String(Base64.getUrlDecoder().decode(parts[1]), StandardCharsets.UTF_8);
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String altered =
        parts[0]
            + "."
            + base64.encodeToString(
                payload.replace("main", "mail").getBytes(StandardCharsets.UTF_8))
            + "."
            + parts[2];
    String unsigned =
        base64.encodeToString("{\"alg\":\"none\"}".getBytes(StandardCharsets.UTF_8))
            + "."
            + parts[1]
            + ".x";
    for (String wrong :
        List.of(
            altered, unsigned, sign("outside"), SERVER.bean(WorkloadIdentities.class).expired())) {
      new Secured(wrong)
          .get("/v1/services" + inTeam)
          .isRefused(403, "the identity is not for this API");
    }
    assertThat(new Secured(token).get("/v1/services" + inTeam).status()).isEqualTo(200);

    ROOT.delete("/v1/job/web" + inTeam).json();
    node.obey();

    new Secured(token).get("/v1/services" + inTeam).isRefused(403, "an allocation that has ended");
  }

  @Test
  void aPlanTellsWhetherAVariableExistsAndNothingOfItsItems() {
    ROOT.put("/v1/var/nomad/jobs/web" + inTeam, Map.of("Items", Map.of("k", "v"))).json();
    String template =
        """
        template {
          destination = "local/out"
          data = <<-EOT
            {{ nomadVar "nomad/jobs/web/app/main" }}
            {{ if eq (print (nomadVar "nomad/jobs/web").k) "v" }}{{ nomadVar "guessed" }}{{ end }}
          EOT
        }
        driver =\
        """;

    JsonNode plan =
        ROOT.put(
                "/v1/job/web/plan",
                Secured.request(Secured.file(team, "", "two").replace("driver =", template)))
            .json();

    assertThat(plan.path("Notices").toString())
        .contains("nomad/jobs/web/app/main")
        .doesNotContain("guessed");
  }

  private void bind(Map<String, String> scope) {
    String rules =
        "namespace \"%s\" {\nvariables {\npath \"shared\" { capabilities = [\"read\"] }\n}\n}"
            .formatted(team);
    ROOT.put("/v1/acl/policy/" + team, Map.of("Rules", rules, "JobACL", scope)).json();
  }

  private String sign(String name) {
    return SERVER.bean(WorkloadIdentities.class).sign(assigned, "main", name).token();
  }
}

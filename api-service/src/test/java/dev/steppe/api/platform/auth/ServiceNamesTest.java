package dev.steppe.api.platform.auth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ServiceNamesTest {
  private final String team = Secured.newNamespace();
  private final String other = Secured.newNamespace();
  private final String name = Secured.unique("shop");

  private static Map<String, Object> registering(String namespace, String service) {
    return Secured.request(
        Secured.file(
            namespace,
            "meta { service = \"%s\" }\nservice { name = \"%s\" }"
                .formatted(service.replace("$", ""), service),
            "one"));
  }

  @Test
  void aSecondNamespaceIsRefusedAtPlanAndRunUntilAManagerSharesTheName() {
    String share = "/v1/steppe/service/%s/share?namespace=%s".formatted(name, other);
    Secured writer = Secured.with("write", other);
    var shouting = registering(other, name.toUpperCase(Locale.ROOT));
    Secured.ROOT.put("/v1/jobs", registering(team, name)).json();

    writer
        .put("/v1/job/web/plan", shouting)
        .isRefused(400, "belongs to another namespace", "steppe service share -namespace " + other);
    writer.put("/v1/jobs", shouting).isRefused(400, "belongs to another namespace");
    writer.put(share, Map.of()).isRefused(403, "management");

    assertThat(Secured.ROOT.put(share, Map.of()).status()).isEqualTo(200);
    writer.put("/v1/jobs", shouting).json();
    Secured.ROOT.delete(share).isRefused(409, "web");
    writer.delete("/v1/job/web?purge=true&namespace=" + other).json();
    assertThat(Secured.ROOT.delete(share).status()).isEqualTo(200);
    writer.put("/v1/jobs", shouting).isRefused(400, "another namespace");
  }

  @Test
  void aNameIsKeptWhileItsJobIsStoppedAndFreedWhenItIsPurged() {
    Secured.ROOT.put("/v1/jobs", registering(team, name)).json();

    Secured.ROOT.delete("/v1/job/web?namespace=" + team).json();
    Secured.ROOT.put("/v1/jobs", registering(other, name)).isRefused(400, "another namespace");
    Secured.ROOT.delete("/v1/job/web?purge=true&namespace=" + team).json();
    Secured.ROOT.put("/v1/jobs", registering(other, name)).json();
  }

  @Test
  void noJobRegistersTheServersName() {
    Secured.ROOT
        .put("/v1/job/web/plan", registering(team, "Steppe"))
        .isRefused(400, "Steppe's servers");
  }

  @Test
  void aNameThatComesFromAVariableIsRefusedAtPlanOrWithheldOnceItsNodeIsKnown() {
    Secured.ROOT.put("/v1/jobs", registering(team, name)).json();
    var disguised =
        Secured.request(
            Secured.file(
                other,
                "meta { n = \"%s\" }\nservice { name = \"${NOMAD_META_n}\" }".formatted(name),
                "one"));
    Secured.ROOT.put("/v1/jobs", disguised).json();

    TestNode node = Secured.node(other);
    TestServer.eventually().until(() -> node.work().size() == 1);
    node.obey();

    assertThat(node.work().getFirst().allocation().services().errors())
        .singleElement()
        .asString()
        .contains("belongs to another namespace");
    assertThat(Secured.ROOT.get("/v1/steppe/services?namespace=" + other).each("Instances"))
        .containsExactly("0");
    Secured.ROOT.delete("/v1/job/web?purge=true&namespace=" + other).json();
    Secured.ROOT.put("/v1/job/web/plan", disguised).isRefused(400, "belongs to another namespace");
  }

  @Test
  void aConnectNameIsSettledBeforeAnyNodeCouldAskForItsCertificate() {
    Secured.ROOT.put("/v1/jobs", registering(team, name)).json();
    Function<String, Map<String, Object>> inMesh =
        written ->
            Secured.request(
                Secured.file(
                    other,
"""
meta { n = "%s" }
service {
  name = "%s"
  port = "8080"
  connect { native = true }
}\
"""
                        .formatted(name, written),
                    "one"));

    Secured.ROOT
        .put("/v1/jobs", inMesh.apply("${NOMAD_META_n}"))
        .isRefused(400, "belongs to another namespace");
    Secured.ROOT
        .put("/v1/jobs", inMesh.apply("${meta.team}"))
        .isRefused(400, "the same on every node");
    Secured.ROOT.put("/v1/jobs", inMesh.apply("${NOMAD_META_n}-own")).json();
  }
}

package dev.steppe.sync;

import static dev.steppe.sync.Workload.check;
import static dev.steppe.sync.Workload.task;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Registrations only: no proxy runs, and the test's web server stands behind every port. */
class ConnectTest {
  private final Rig rig = rig();

  Rig rig() {
    return Rig.shared();
  }

  private static String group(String name, String tags, String interval) {
    return """
    network { mode = 'bridge' }
    service {
      name = '%s'
      port = '7000'
      tags = [%s]
      %s
      connect {
        sidecar_service {
          proxy {
            config {; protocol = 'http'; local_connect_timeout_ms = 1500; }
            upstreams {; destination_name = 'stock'; local_bind_port = 7001; mesh_gateway { mode = 'local' }; }
            upstreams {; destination_name = 'audit'; local_bind_port = 7002; }
          }
        }
      }
    }
    """
            .formatted(name, tags, check("ready", "/ready", interval, "expose = true"))
        + task("app", "");
  }

  @Test
  void aSidecarIsRegisteredAfterItsServiceAndLeavesBeforeIt() {
    try (var shop = rig.workload("shop").submit(group("shop", "'v1'", "1s")).awaitApplied()) {
      rig.awaitRounds(10);

      JsonNode sidecar = rig.consul.get("/v1/health/connect/shop").at("/0/Service");
      assertThat(sidecar.path("Kind").asString()).isEqualTo("connect-proxy");
      assertThat(sidecar.path("Tags").toString()).isEqualTo("[\"v1\"]");
      JsonNode proxy = sidecar.path("Proxy");
      assertThat(proxy.path("DestinationServiceID").asString()).isEqualTo(shop.serviceId());
      assertThat(proxy.path("LocalServicePort").asInt()).isEqualTo(7000);
      assertThat(proxy.path("Upstreams").findValuesAsString("DestinationName"))
          .containsExactly("audit", "stock");
      assertThat(proxy.at("/Upstreams/1/MeshGateway/Mode").asString()).isEqualTo("local");
      assertThat(proxy.at("/Config/local_connect_timeout_ms").asInt()).isEqualTo(1500);
      assertThat(proxy.at("/Expose/Paths/0/Path").asString()).isEqualTo("/ready");
      assertThat(proxy.at("/Expose/Paths/0/ListenerPort").asInt()).isEqualTo(Workload.PORT);
      assertThat(rig.consul.instances("shop-sidecar-proxy").getFirst().checks())
          .as("Consul adds no default checks")
          .containsOnlyKeys("Connect Sidecar Listening", "Connect Sidecar Aliasing shop");

      shop.stop();
      shop.awaitApplied();

      assertThat(shop.writes())
          .extracting(
              write -> write.path().endsWith("-sidecar-proxy") || write.body().contains("\"Kind\""))
          .as("whether each write is about the sidecar")
          .containsExactly(false, true, true, false);
      assertThat(rig.consul.instances("shop-sidecar-proxy")).isEmpty();
    }
  }

  @Test
  void anExposedChecksIntervalIsOneWriteThatLeavesTheSidecarAlone() {
    try (var cart =
        rig.workload("cart").submit(group("cart", "'v1'", "1s")).probe().awaitApplied()) {
      Rig.eventually().until(() -> cart.instance().passing());
      try (var watcher = cart.watch()) {
        cart.submit(group("cart", "'v1'", "11s")).probe().awaitApplied();

        assertThat(cart.log())
            .hasSize(3)
            .last()
            .isEqualTo("register | job_changed | check \"ready\" edited");
        assertThat(watcher.fewestPassing()).isEqualTo(1);
      }

      cart.submit(group("cart", "'v2'", "11s")).awaitApplied();
      assertThat(rig.consul.instances("cart-sidecar-proxy").getFirst().tags())
          .containsExactly("v2");
      assertThat(cart.writes().getLast().json().has("Checks")).isFalse();
    }
  }

  @Test
  void aNativeServiceJoinsTheMeshWithoutASidecar() {
    try (var audit = rig.workload("native").offer("connect { native = true }").awaitHealthy()) {
      rig.awaitRounds(2);

      assertThat(rig.consul.get("/v1/health/connect/native").at("/0/Service/ID").asString())
          .isEqualTo(audit.serviceId());
      assertThat(audit.writes()).hasSize(1);
    }
  }
}

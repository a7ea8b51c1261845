package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.wire.service.ServiceStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The routes of services. No sync loop runs here, so nothing reaches a Consul. */
class ServiceRoutesTest {
  private final TestJob app = new TestJob();
  private final String path = "/v1/service/" + app.id;

  private String file(String provider, String tag) {
    return app.file(
        TestJob.QUICK_UPDATES,
        """
        count = 3
        network {
          port "http" {}
        }
        service {
          name     = "%s"
          provider = "%s"
          port     = "http"
          tags     = ["%s", "slot-${NOMAD_ALLOC_INDEX}"]
        }
        """
            .formatted(app.id, provider, tag));
  }

  @Test
  void aNomadServiceIsListedForAsLongAsItsTasksRun() {
    app.run(file("nomad", "blue")).json();
    assertThat(Api.get(path).json()).isEmpty();
    app.settle();

    JsonNode instances = Api.get(path).json();
    assertThat(Api.each(instances, "AllocID")).containsExactlyInAnyOrderElementsOf(app.wanted());
    assertThat(Api.each(instances, "Address")).containsOnly("127.0.0.1");
    assertThat(Api.each(instances, "Datacenter")).containsOnly(app.datacenter);
    assertThat(Api.each(instances, "Port")).doesNotHaveDuplicates();
    assertThat(app.read("/services")).isEqualTo(instances);
    assertThat(Api.get("/v1/allocation/" + app.wanted().getFirst() + "/services").json())
        .hasSize(1);
    assertThat(Api.get("/v1/services").text())
        .contains(
            "{\"ServiceName\":\"%s\",\"Tags\":[\"blue\",\"slot-0\",\"slot-1\",\"slot-2\"]}"
                .formatted(app.id));

    Api.delete(app.path).json();
    assertThat(Api.get(path).json()).as("it leaves before its tasks are signalled").isEmpty();
  }

  @Test
  void aBlockingQueryWakesOnATagEditThatKeepsTheIds() {
    app.deploy(file("nomad", "blue"));
    Api.Reply before = Api.get(path);
    var woken = CompletableFuture.supplyAsync(() -> Api.get(path + "?index=" + before.index()));

    app.deploy(file("nomad", "green"));

    assertThat(woken.join().text()).contains("green");
    JsonNode after = Api.get(path).json();
    assertThat(Api.each(after, "ID")).isEqualTo(Api.each(before.json(), "ID"));
    assertThat(Api.each(after, "CreateIndex")).isEqualTo(Api.each(before.json(), "CreateIndex"));
  }

  @Test
  void chooseIsStableForAKey() {
    app.deploy(file("nomad", "blue"));

    List<String> one = Api.each(Api.get(path + "?choose=1%7Cabc").json(), "ID");

    assertThat(one).hasSize(1);
    assertThat(Api.each(Api.get(path + "?choose=2%7Cabc").json(), "ID"))
        .hasSize(2)
        .containsAll(one);
  }

  @Test
  void aConsulServiceIsNotInNomadsCatalogAndSaysWhenItsNodeIsSilent() {
    app.run(file("consul", "blue")).json();
    app.node.obey();

    ServiceStatus status = Api.get("/v1/steppe/service/" + app.id).as(ServiceStatus.class);

    assertThat(Api.get(path).json()).isEmpty();
    assertThat(status.instances())
        .hasSize(3)
        .allSatisfy(instance -> {
          assertThat(instance.status()).isEqualTo("unknown");
          assertThat(instance.errors())
              .singleElement()
              .asString()
              .startsWith("The node's agent has not said");
        });
    assertThat(Api.each(Api.get("/v1/steppe/services").json(), "Name")).contains(app.id);
  }

  @Test
  void badRequestsNameTheirCause() {
    Api.get(path + "?choose=many").isRefused(400, "choose", "NUMBER|KEY");
    Api.delete(path + "/some-id").isRefused(400, "not supported", "Stop its allocation");
    Api.get(app.path + "/services").isRefused(404, "job not found");
    Api.get("/v1/allocation/" + app.node.id() + "/services").isRefused(404, "alloc not found");
    Api.get("/v1/allocation/nonsense/checks").isRefused(400, "nonsense");
    Api.get("/v1/steppe/service/" + app.id).isRefused(404, "service not found");
    Api.get("/v1/steppe/service/x?writes=5000").isRefused(400, "writes", "1000");
    Api.get("/v1/steppe/service/x?writes=all").isRefused(400, "writes");
  }
}

package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steppe.api.testing.TestNode;
import dev.steppe.api.testing.TestServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class AwkwardNamesTest {
  private final TestJob app = new TestJob();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\u2028",
        "\u2029",
        "\u00a0",
        "\u2003",
        "\ufeff",
        "\uffff",
        "😀",
        "%2e%2e",
        "%00",
        "%",
        "..;",
        ";a=b",
        "?#&+",
        "*{a}",
        "'\"<>",
        "a@b",
        "a/summary/x",
        "-"
      })
  void aJobThatIsAcceptedCanBeReadAndPurged(String awkward) {
    ObjectNode job = Api.parse(app.file("", "count = 0"));
    for (String id : List.of(awkward, app.id + "/" + awkward + "/plan")) {
      String path = "/v1/job/" + Api.escape(id);
      Api.put("/v1/jobs", Map.of("Job", job.put("ID", id))).json();

      assertThat(Api.get(path).json().path("ID").asString()).isEqualTo(id);
      assertThat(Api.get(path + "/versions").json().path("Versions")).hasSize(1);
      assertThat(Api.each(Api.get("/v1/jobs?prefix=" + Api.escape(id)).json(), "ID")).contains(id);
      Api.delete(path + "?purge=true").json();
      assertThat(Api.get(path).status()).isEqualTo(404);
    }
  }

  @Test
  void anIdThatNoPathCouldCarryIsRefused() {
    String job = Api.parse(app.file()).put("ID", "HALF").toString().replace("HALF", "a\\ud800");

    Api.put("/v1/jobs", "{\"Job\": " + job + "}").isRefused(400, "id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"allocations", "nodes", "purge", "\u2028", "..;", "%2e%2e", "a b;c=d?#*{e}"})
  void aPoolAndANodeThatAreAcceptedCanBeReadAndPurged(String awkward) {
    // The node is named after its datacenter.
    String node = "/v1/node/" + TestNode.join(TestServer.shared(), "../" + awkward, awkward).id();
    String pool = "/v1/node/pool/" + Api.escape(awkward);

    assertThat(Api.get(pool).json().path("Name").asString()).isEqualTo(awkward);
    assertThat(Api.get(pool + "/nodes").json()).hasSize(1);
    assertThat(Api.get(node).json().path("Name").asString()).contains(awkward);
    Api.put(node + "/purge", Map.of()).json();
    assertThat(Api.get(node).status()).isEqualTo(404);
    Api.delete(pool).json();
    assertThat(Api.get(pool).status()).isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "a/../b", "a\\b", "a\0b"})
  void aPoolThatNoPathCouldCarryIsRefused(String pool) {
    assertThatThrownBy(() -> TestNode.join(TestServer.shared(), app.datacenter, pool))
        .hasMessageContaining("Invalid pool name");
  }

  @ParameterizedTest
  @ValueSource(strings = {"self", "default-", "-"})
  void aNamespaceThatIsAcceptedCanBeReadAndDeleted(String awkward) {
    String path = "/v1/namespace/" + awkward;
    assertThat(Api.put(path, Map.of("Name", awkward)).status()).isEqualTo(200);

    assertThat(Api.get(path).json().path("Name").asString()).isEqualTo(awkward);
    assertThat(Api.delete(path).status()).isEqualTo(200);
    assertThat(Api.get(path).status()).isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u2028", "..;", "%2e%2e", "a b;c=d?#*[0]", "share"})
  void aGroupATaskAndAServiceThatAreAcceptedCanBeReadAndRemoved(String awkward) {
    // A service's name is checked before its variables are known.
    String service =
        """
        service {
          name     = "${NOMAD_GROUP_NAME}"
          provider = "nomad"
        }
        """;
    String file =
        app.file(TestJob.QUICK_UPDATES, service)
            .replace("\"app\"", '"' + awkward + '"')
            .replace("\"main\"", '"' + awkward + '"');
    String instances = "/v1/service/" + Api.escape(awkward);
    app.deploy(file);

    assertThat(app.read("/summary").path("Summary").propertyNames()).containsExactly(awkward);
    assertThat(app.read("/allocations").path(0).path("TaskStates").propertyNames())
        .containsExactly(awkward);
    assertThat(Api.each(Api.get(instances).json(), "JobID")).containsExactly(app.id);
    Api.put(app.path + "/scale", Map.of("Count", 0, "Target", Map.of("Group", awkward))).json();
    app.until(() -> Api.get(instances).json().isEmpty());
    Api.delete(app.path + "?purge=true").json();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/a", "a/", "a//b", "~", "-"})
  void aVariableThatIsAcceptedCanBeReadAndPurged(String awkward) {
    String path = "/v1/var/" + awkward;
    Api.put(path, Map.of("Items", Map.of("k", "v"))).json();

    assertThat(Api.get(path).json().path("Path").asString()).isEqualTo(awkward);
    assertThat(Api.delete(path).status()).isEqualTo(204);
    assertThat(Api.get(path).status()).isEqualTo(404);
  }
}

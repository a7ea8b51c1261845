package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class VariablesTest {
  private static Api.Reply put(String path, String value) {
    return Api.put("/v1/var/" + path, Map.of("Items", Map.of("k", value)));
  }

  @Test
  void aVariableIsWrittenReadListedAndPurged() {
    long index = put("life/b", "é\0\n").index();
    put("life/a", "1");
    put("lifeless", "1");

    assertThat(Api.get("/v1/var/life/b").index()).isEqualTo(index);
    assertThat(Api.get("/v1/var/life/b").json().at("/Items/k").asString()).isEqualTo("é\0\n");
    Api.Reply list = Api.get("/v1/vars?prefix=life/");
    assertThat(Api.each(list.json(), "Path")).containsExactly("life/a", "life/b");
    assertThat(list.text()).doesNotContain("Items");
    assertThat(Api.get("/v1/vars?prefix=life/&per_page=1").json()).hasSize(1);

    assertThat(Api.delete("/v1/var/life/b").status()).isEqualTo(204);
    assertThat(Api.delete("/v1/var/life/b").status()).isEqualTo(204);
    Api.get("/v1/var/life/b").isRefused(404, "variable not found");
  }

  @Test
  void aStaleWriteGetsTheCurrentVariableAndChangesNothing() {
    long first = put("cas?cas=0", "first").index();
    long second = put("cas?cas=" + first, "second").index();

    for (Api.Reply stale :
        new Api.Reply[] {
          put("cas?cas=0", "x"),
          put("cas?cas=" + first, "x"),
          Api.delete("/v1/var/cas?cas=" + first)
        }) {
      assertThat(stale.status()).isEqualTo(409);
      assertThat(stale.text()).contains("\"second\"", "\"ModifyIndex\":" + second);
    }
    assertThat(put("cas-absent?cas=5", "x").text()).contains("\"ModifyIndex\":0");
    assertThat(Api.delete("/v1/var/cas?cas=" + second).status()).isEqualTo(204);
  }

  @Test
  void aReadWaitsForAVariableThatIsNotThereYet() {
    long index = Api.get("/v1/var/awaited").index();
    var waiting = CompletableFuture.supplyAsync(() -> Api.get("/v1/var/awaited?index=" + index));

    put("awaited", "here");

    assertThat(waiting.join().text()).contains("here");
  }

  @Test
  void whatCannotBeStoredIsRefusedByName() {
    put("a.b", "v").isRefused(400, "invalid path \"a.b\"");
    put("x".repeat(129), "v").isRefused(400, "128");
    put("nomad/other", "v").isRefused(400, "reserved");
    put("", "v").isRefused(400, "missing variable path");
    put("big", "x".repeat(65_536)).isRefused(400, "64KiB");
    put("a?cas=x", "v").isRefused(400, "cas");
    Api.put("/v1/var/a", "{\"Items\": {}}").isRefused(400, "Items");
    assertThat(put("big", "x".repeat(65_535)).status()).isEqualTo(200);
  }
}

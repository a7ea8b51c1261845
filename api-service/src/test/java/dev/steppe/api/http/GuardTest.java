package dev.steppe.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steppe.api.testing.TestServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class GuardTest {
  private static final int FIFTY_MB = 50_000_000;

  private static String statusLineFor(String host) throws IOException {
    URI server = TestServer.shared().address();
    try (var socket = new Socket(server.getHost(), server.getPort())) {
      String request =
          "GET /v1/regions HTTP/1.1\r\nHost: %s:%d\r\nConnection: close\r\n\r\n"
              .formatted(host, server.getPort());
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      return new BufferedReader(
              new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
          .readLine();
    }
  }

  private static HttpRequest.Builder search() {
    return Api.request("/v1/search")
        .POST(
            HttpRequest.BodyPublishers.ofString(
                "{\"Prefix\":\"defau\",\"Context\":\"namespaces\"}"));
  }

  private static HttpRequest.BodyPublisher fiftyMegabytes() {
    return HttpRequest.BodyPublishers.ofByteArrays(
        Collections.nCopies(
            FIFTY_MB / 10_000, " ".repeat(10_000).getBytes(StandardCharsets.UTF_8)));
  }

  @AfterEach
  void theServerCarriesOn() {
    assertThat(Api.get("/v1/agent/health").json().at("/server/ok").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "localhost,200",
    "127.0.0.1,200",
    "[::1],200",
    "rebound.example,403",
    "localhost.example,403",
    "127.0.0.1.example,403"
  })
  void onlyTheServersOwnNamesAreAcceptedAsHost(String host, String status) throws IOException {
    assertThat(statusLineFor(host)).contains(status);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"https://pages.example", "null", "http://127.0.0.1:1", "http://127.0.0.1"})
  void aForeignOriginIsRefused(String origin) {
    Api.send(search().header("Origin", origin)).isRefused(403, "Origin");
    Api.send(Api.request("/v3/api-docs").header("Origin", origin)).isRefused(403, "Origin");
  }

  @Test
  void theServersOwnPagesMayUseIt() {
    var request =
        search()
            .header("Origin", TestServer.shared().address().toString())
            .header("Sec-Fetch-Site", "same-origin");
    assertThat(Api.send(request).status()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cross-site", "same-site"})
  void anotherSiteMayLinkButNotChange(String site) {
    Api.send(search().header("Sec-Fetch-Site", site)).isRefused(403, "Sec-Fetch-Site");
    assertThat(Api.send(Api.request("/v1/regions").header("Sec-Fetch-Site", site)).status())
        .isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "application/x-www-form-urlencoded",
        "text/plain; charset=latin1",
        "multipart/form-data",
        "nonsense"
      })
  void theBodyIsJsonWhateverItIsLabelled(String type) {
    JsonNode found =
        Api.send(search().header("Content-Type", type).header("Accept", "text/html")).json();
    assertThat(found.at("/Matches/namespaces/0").asString()).isEqualTo("default");
  }

  @Test
  void aFiftyMegabyteJobIsRefused() {
    Api.send(
            Api.request("/v1/jobs")
                .PUT(HttpRequest.BodyPublishers.fromPublisher(fiftyMegabytes(), FIFTY_MB)))
        .isRefused(413, "8 MiB");
  }

  @Test
  void soIsOneThatComesInChunks() {
    Api.send(Api.request("/v1/jobs/parse").POST(fiftyMegabytes())).isRefused(413, "8 MiB");
  }

  @Test
  void aBodyOfUnknownLengthIsRefusedOutsideTheApi() {
    var form =
        Api.request("/v3/api-docs").header("Content-Type", "application/x-www-form-urlencoded");
    Api.send(form.PUT(fiftyMegabytes())).isRefused(411, "Content-Length");
  }

  @Test
  void largeBodiesTakeTurnsAndAreAllAnswered() {
    String body = "\uFEFF{\"Context\": \"namespaces\"}\r\n" + " ".repeat(2 << 20);
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var replies =
          Stream.generate(
                  () -> CompletableFuture.supplyAsync(() -> Api.put("/v1/search", body), threads))
              .limit(6)
              .toList();
      assertThat(replies).map(reply -> reply.join().status()).containsOnly(200);
    }
  }

  @Test
  void aHundredThousandBracketsAreRefusedInJsonAndInHcl() {
    String brackets = "[".repeat(100_000);
    Api.put("/v1/jobs", "{\"Job\":" + brackets).isRefused(400, "200 levels");
    Api.put("/v1/jobs", "{\"Unknown\":" + brackets).isRefused(400, "200 levels");
    Api.put("/v1/jobs/parse", Map.of("JobHCL", "job \"a\" { meta = " + brackets))
        .isRefused(400, "input.hcl:1");
    assertThat(Api.put("/v1/jobs/parse", Map.of("JobHCL", "{\"job\":" + brackets)).status())
        .isEqualTo(400);
  }

  @Test
  void aSmallBodyOfVeryManyValuesIsRefused() {
    Api.put("/v1/jobs", "{\"Job\":[" + "{},".repeat(1_000_000) + "{}]}").isRefused(400, "500000");
  }

  @Test
  void aBadBodyIsExplainedWithoutBeingQuoted() {
    Api.put("/v1/jobs", "").isRefused(400, "needs a JSON object");
    Api.put("/v1/jobs", "null").isRefused(400, "JSON object");
    Api.put("/v1/jobs", "[]").isRefused(400, "JSON object");
    Api.put("/v1/jobs", "{}").isRefused(400, "field Job");
    Api.put("/v1/jobs", "{\"JobModifyIndex\":\"soon\"}")
        .isRefused(400, "JobModifyIndex", "wrong type");
    Api.put("/v1/job/a/scale", "{\"Count\":99999999999}").isRefused(400, "Count", "size");
    Api.put("/v1/job/a/revert", "{}").isRefused(400, "field JobVersion");
    Api.put("/v1/search", Map.of("Prefix", "a\0", "Context", "all")).isRefused(400, "NUL");
    Api.Reply broken = Api.put("/v1/jobs", "{\"Job\":\n{\"Password\": hunter2}}");
    broken.isRefused(400, "line 2");
    assertThat(broken.text()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /v1/jobs?index=x               | 400 | Invalid index
          /v1/jobs?index=1&wait=soon     | 400 | Invalid wait time
          /v1/jobs?per_page=-1           | 400 | Invalid per_page
          /v1/jobs?next_token=%25        | 400 | Invalid next_token
          /v1/jobs?prefix=%00            | 400 | NUL
          /v1/jobs?prefix=%ff            | 400 | UTF-8
          /v1/job/%ff                    | 400 | UTF-8
          /v1/job/a%00b                  | 400 | NUL
          /v1/jobs?region=eu             | 400 | Region "eu" does not exist
          /v1/nodes?filter=Drain         | 400 | Invalid filter: expected ==
          /v1/allocation/abc             | 400 | Invalid id
          /v1/job/absent                 | 404 | job not found
          /v1/job/absent/versions        | 404 | job versions not found
          /v1/job/absent/submission      | 404 | job source not found
          /v1/namespace/team             | 404 | Namespace not found
          /v1/nothing                    | 404 | no route /v1/nothing
          /v1/jobs/parse                 | 405 | GET
          /v1/acl/policies               | 400 | ACL support disabled
          """)
  void aBadRequestIsRefusedByName(String path, int status, String text) {
    Api.get(path).isRefused(status, text);
  }
}

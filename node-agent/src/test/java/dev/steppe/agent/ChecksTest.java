package dev.steppe.agent;

import static dev.steppe.agent.TestAllocation.SERVE;
import static dev.steppe.agent.TestAllocation.block;
import static dev.steppe.agent.TestAllocation.task;
import static dev.steppe.agent.TestNode.eventually;
import static dev.steppe.core.cluster.Report.Status.COMPLETE;
import static dev.steppe.core.cluster.Report.Status.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.steppe.core.cluster.Report;
import dev.steppe.core.cluster.Report.Verdict;
import dev.steppe.testing.TestServices;
import dev.steppe.wire.protocol.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;

class ChecksTest {
  private static final String NETWORK = block("network", "port 'http' {}");

  @RegisterExtension final TestNode node = new TestNode();

  private final AtomicInteger status = new AtomicInteger(503);
  private final AtomicInteger probes = new AtomicInteger();
  private HttpServer service;

  @BeforeEach
  void startService() throws IOException {
    service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext(
        "/ready",
        exchange -> {
          probes.incrementAndGet();
          exchange.sendResponseHeaders(status.get(), -1);
          exchange.close();
        });
    service.start();
  }

  @AfterEach
  void stopService() {
    service.stop(0);
  }

  @Test
  void aCheckIsProbedUntilItPassesAndAgainWhenEditedHoweverLongItsInterval() {
    var web = run(httpCheck("path = '/ready'", "interval = '1h'"));
    awaitVerdict(web, Verdict.CRITICAL);
    status.set(200);
    Report.ProbeResult passed = awaitVerdict(web, Verdict.PASSING);

    web.update(httpCheck("path = '/broken'", "interval = '1h'"));

    assertThat(web.report().checks().values())
        .noneMatch(result -> result.verdict() == Verdict.PASSING);
    Report.ProbeResult broken = awaitVerdict(web, Verdict.CRITICAL);
    assertThat(broken.definitionHash()).isNotEqualTo(passed.definitionHash());
    assertThat(broken.output())
        .isEqualTo("HTTP GET /broken: 404 <h1>404 Not Found</h1>No context found for request");
    assertThat(web.output("t")).hasSizeLessThan(2);
  }

  @Test
  void aVerdictIsReportedOnlyWhenItChangesAndOutlivesARestartOfTheAgent() {
    status.set(200);
    var web = run(httpCheck("path = '/ready'", "interval = '1s'"));
    awaitVerdict(web, Verdict.PASSING);
    Report before = web.report();

    node.closeAgent();
    int probesBefore = probes.get();
    node.startAgent();
    eventually().until(() -> probes.get() >= probesBefore + 2);

    assertThat(web.report()).isEqualTo(before);
    assertThat(web.stop().await(COMPLETE).report().checks()).isEmpty();
  }

  @Test
  void checkRestartRestartsTheTaskAndCountsAgainstItsPolicy() {
    String check =
        httpCheck(
            "path = '/ready'",
            "interval = '1s'",
            block("check_restart", "limit = 1", "grace = '300ms'"));

    var web = run(block("restart", "attempts = 1", "delay = '10ms'") + check).await(FAILED);

    assertThat(web.state("t").restarts()).isEqualTo(1);
    assertThat(web.event("t", "Restart Signaled").message()).contains("is unhealthy");
  }

  @Test
  void aScriptCheckRunsAsItsTaskAndFeedsConsulOnceTheCheckIsRegistered() throws Exception {
    URI consul = TestServices.sharedConsul().address();
    node.set("steppe.consul.address", consul.toString());
    String check =
        block(
            "check",
            "type = 'script'",
            "command = '/bin/sh'",
            "args = ['-c', 'echo in ${NOMAD_TASK_DIR} as $NOMAD_TASK_NAME']",
            "interval = '1h'",
            "timeout = '1m'");
    var web = node.run(task("t", SERVE, block("service", "name = 'web'", check)));
    assertThat(awaitVerdict(web, Verdict.PASSING).output()).endsWith("/t/local as t\n");
    String id = web.report().checks().keySet().iterator().next();

    try (var http = HttpClient.newHttpClient()) {
      byte[] ttlCheck = Protocol.encode(Map.of("ID", id, "Name", "script", "TTL", "2h"));
      var register =
          HttpRequest.newBuilder(consul.resolve("/v1/agent/check/register"))
              .PUT(HttpRequest.BodyPublishers.ofByteArray(ttlCheck));
      http.send(register.build(), HttpResponse.BodyHandlers.discarding());

      var list = HttpRequest.newBuilder(consul.resolve("/v1/agent/checks")).build();
      eventually()
          .until(
              () ->
                  new JsonMapper()
                      .readTree(http.send(list, HttpResponse.BodyHandlers.ofString()).body())
                      .path(id)
                      .path("Status")
                      .asString(),
              "passing"::equals);
    }
  }

  private TestAllocation run(String group) {
    return node.declare("", group).withPort(service.getAddress().getPort()).assign();
  }

  private static String httpCheck(String... lines) {
    String check =
        block(
            "check",
            "name = 'ready'",
            "type = 'http'",
            "timeout = '30s'",
            String.join("\n", lines));
    return NETWORK + block("service", "name = 'web'", "port = 'http'", check) + task("t", SERVE);
  }

  private static Report.ProbeResult awaitVerdict(TestAllocation allocation, Verdict verdict) {
    return eventually()
        .until(
            () ->
                allocation.report().checks().values().stream()
                    .filter(result -> result.verdict() == verdict)
                    .toList(),
            found -> !found.isEmpty())
        .getFirst();
  }
}

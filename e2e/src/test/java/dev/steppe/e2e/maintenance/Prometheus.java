package dev.steppe.e2e.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steppe.e2e.harness.Cluster;
import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.InProcessCli;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * A real Prometheus that scrapes one service's instances of both providers. The builds that can be
 * had lack {@code nomad_sd_configs}, so an HTTP discovery makes that one's requests in its place.
 */
final class Prometheus implements AutoCloseable {
  private final int port = TestServices.freePort();
  private final Cluster cluster;
  private final String service;
  private final HttpServer discovery;
  private final Program program;

  Prometheus(Cluster cluster, String service) {
    this.cluster = cluster;
    this.service = service;
    discovery = TestServices.serve(this::discover);
    Path folder = TestServices.newFolder();
    String config =
        """
        global: {scrape_interval: 2s, scrape_timeout: 2s}
        scrape_configs:
          - job_name: consul
            metrics_path: /
            consul_sd_configs: [{server: "%s", services: ["%s"], tags: [live], refresh_interval: 1s}]
          - job_name: nomad
            metrics_path: /
            http_sd_configs: [{url: "http://127.0.0.1:%d", refresh_interval: 1s}]
        """
            .formatted(cluster.consul().getAuthority(), service, discovery.getAddress().getPort());
    program =
        Program.fromPath(
            "prometheus",
            List.of(
                "--config.file=" + InProcessCli.save(folder, "prometheus.yml", config),
                "--storage.tsdb.path=" + folder,
                "--web.listen-address=127.0.0.1:" + port));
  }

  /** The value of each series that a query finds, after its job. */
  List<String> query(String expression) {
    URI address =
        URI.create(
            "http://127.0.0.1:%d/api/v1/query?query=%s"
                .formatted(port, URLEncoder.encode(expression, UTF_8)));
    return Http.json(Http.send(HttpRequest.newBuilder(address)))
        .at("/data/result")
        .valueStream()
        .map(series -> series.at("/metric/job").asString() + " " + series.at("/value/1").asString())
        .sorted()
        .toList();
  }

  private void discover(HttpExchange exchange) throws IOException {
    List<String> targets =
        cluster
            .get("/v1/services?namespace=default&region=global&stale=")
            .findValues("ServiceName")
            .stream()
            .filter(name -> name.asString().equals(service))
            .flatMap(_ ->
                cluster
                    .get("/v1/service/" + service + "?namespace=default&region=global&stale=")
                    .valueStream())
            .filter(instance -> instance.path("Tags").toString().contains("\"live\""))
            .map(instance -> instance.path("Address").asString() + ":" + instance.path("Port"))
            .toList();
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange
          .getResponseBody()
          .write(JsonMapper.shared().writeValueAsBytes(List.of(Map.of("targets", targets))));
    }
  }

  @Override
  public void close() {
    program.kill();
    discovery.stop(0);
  }
}

package dev.steppe.e2e.maintenance;

import static dev.steppe.e2e.harness.Waiting.eventually;

import dev.steppe.e2e.harness.Http;
import dev.steppe.e2e.harness.Program;
import dev.steppe.testing.TestServices;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A real Traefik that routes by a catalog, as the manual sets it up. It retries nothing. */
final class Traefik implements AutoCloseable {
  private final int port = TestServices.freePort();
  private final int apiPort = TestServices.freePort();
  private final Program program;
  private final ScheduledExecutorService clients = Executors.newScheduledThreadPool(3);
  private final List<String> failures = new CopyOnWriteArrayList<>();
  private final AtomicInteger sent = new AtomicInteger();

  Traefik(URI consul) {
    this(
        "--providers.consulCatalog.endpoint.address=" + consul.getAuthority(),
        "--providers.consulCatalog.exposedByDefault=false",
        "--providers.consulCatalog.watch=true");
  }

  private Traefik(String... provider) {
    var arguments = new ArrayList<>(List.of(provider));
    arguments.addAll(
        List.of(
            "--global.checkNewVersion=false",
            "--global.sendAnonymousUsage=false",
            "--entryPoints.web.address=127.0.0.1:" + port,
            "--entryPoints.traefik.address=127.0.0.1:" + apiPort,
            "--api.insecure=true",
            "--providers.providersThrottleDuration=100ms"));
    program = Program.fromPath("traefik", arguments);
  }

  /** With the Nomad provider, which follows events or else polls. */
  static Traefik readingFrom(URI steppe, boolean watch) {
    return new Traefik(
        "--providers.nomad.endpoint.address=" + steppe,
        "--providers.nomad.exposedByDefault=false",
        watch ? "--providers.nomad.watch=true" : "--providers.nomad.refreshInterval=1s");
  }

  /** The addresses that it sends the requests for a service of the Nomad provider to. */
  Set<String> servers(String service) {
    JsonNode all = Http.json(Http.get(URI.create("http://127.0.0.1:" + apiPort + "/api/rawdata")));
    return all.path("services")
        .path(service + "@nomad")
        .at("/loadBalancer/servers")
        .valueStream()
        .map(server -> URI.create(server.path("url").asString()).getAuthority())
        .collect(Collectors.toSet());
  }

  String answer(String path) {
    return get(path).body();
  }

  void awaitAnswer(String path, String answer) {
    eventually()
        .ignoreException(UncheckedIOException.class)
        .until(() -> answer(path), answer::equals);
  }

  /** Requests the path again and again, until this is closed. */
  void keepRequesting(String path) {
    var _ = clients.scheduleWithFixedDelay(() -> request(path), 0, 50, TimeUnit.MILLISECONDS);
  }

  List<String> failures() {
    return List.copyOf(failures);
  }

  int sent() {
    return sent.get();
  }

  private void request(String path) {
    sent.incrementAndGet();
    try {
      int status = get(path).statusCode();
      if (status != 200) {
        failures.add("%s %s: %d".formatted(Instant.now(), path, status));
      }
    } catch (RuntimeException e) {
      failures.add("%s %s: %s".formatted(Instant.now(), path, e));
    }
  }

  private HttpResponse<String> get(String path) {
    return Http.send(HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)));
  }

  @Override
  public void close() {
    clients.close();
    program.kill();
  }
}

package dev.steppe.sync.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.steppe.wire.cluster.MetricsSummary;
import dev.steppe.wire.json.WireJson;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import tools.jackson.databind.json.JsonMapper;

/** Serves health and metrics for a role that has no web server, at the paths that a server uses. */
public final class Monitor implements AutoCloseable {
  private static final String JSON = "application/json";
  private static final int MAX_PORT = 65535;

  /** What a role tells of itself. Nobody is asked for a token, so by default it names no job. */
  public interface Subject extends MeterBinder {
    /** Why it is not ready. Empty if it is. */
    List<String> problems();

    /**
     * Its metrics under Nomad's names, if it has any. Only with {@code eachTask} do they name jobs.
     */
    default Optional<MetricsSummary> nomadMetrics(boolean eachTask)
        throws IOException, InterruptedException {
      return Optional.empty();
    }
  }

  /**
   * Under {@code steppe.monitor}.
   *
   * @param port without one nothing is served
   */
  public record Settings(
      @DefaultValue("127.0.0.1") InetAddress bind,
      @Nullable Integer port,
      boolean publishAllocationMetrics) {
    public Settings {
      if (port != null && (port < 1 || port > MAX_PORT)) {
        throw new IllegalArgumentException("steppe.monitor.port must be from 1 to 65535");
      }
    }

    public static Settings from(Binder binder) {
      return binder.bindOrCreate("steppe.monitor", Settings.class);
    }
  }

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Subject subject;
  private final boolean eachTask;
  private final HttpServer server;

  private Monitor(InetSocketAddress address, Subject subject, boolean eachTask) throws IOException {
    this.eachTask = eachTask;
    this.subject = subject;
    List.of(subject, new JvmMemoryMetrics(), new FileDescriptorMetrics(), new UptimeMetrics())
        .forEach(metrics -> metrics.bindTo(registry));
    server = HttpServer.create(address, 0);
    server.createContext("/", this::handle);
    server.setExecutor(Thread::startVirtualThread);
    server.start();
  }

  /** Empty if the settings name no port. */
  public static Optional<Monitor> start(Settings settings, Subject subject) {
    if (settings.port() == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new Monitor(
              new InetSocketAddress(settings.bind(), settings.port()),
              subject,
              settings.publishAllocationMetrics()));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot serve steppe.monitor on %s, port %d: %s"
              .formatted(settings.bind().getHostAddress(), settings.port(), e.getMessage()));
    }
  }

  @Override
  public void close() {
    server.stop(0);
    registry.close();
  }

  private void handle(HttpExchange http) throws IOException {
    try (http) {
      switch (http.getRequestURI().getPath()) {
        case "/actuator/health/liveness" -> health(http, List.of());
        case "/actuator/health/readiness" -> health(http, subject.problems());
        case "/actuator/prometheus" ->
            answer(http, 200, MetricsSummary.PROMETHEUS_TYPE, registry.scrape());
        case "/v1/metrics" -> nomadMetrics(http);
        default -> answer(http, 404, "text/plain", "no such route");
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private void nomadMetrics(HttpExchange http) throws IOException, InterruptedException {
    MetricsSummary metrics = subject.nomadMetrics(eachTask).orElse(null);
    if (metrics == null) {
      answer(
          http,
          404,
          "text/plain",
          "Only agents and servers have this route. Use /actuator/prometheus.");
    } else if (String.valueOf(http.getRequestURI().getQuery()).contains("format=prometheus")) {
      answer(http, 200, MetricsSummary.PROMETHEUS_TYPE, registry.scrape() + metrics.toPrometheus());
    } else {
      answer(http, 200, JSON, WireJson.client().writeValueAsString(metrics));
    }
  }

  private static void health(HttpExchange http, List<String> problems) throws IOException {
    Map<String, Object> body =
        problems.isEmpty()
            ? Map.of("status", "UP")
            : Map.of("status", "DOWN", "problems", problems);
    answer(
        http, problems.isEmpty() ? 200 : 503, JSON, JsonMapper.shared().writeValueAsString(body));
  }

  private static void answer(HttpExchange http, int status, String type, String text)
      throws IOException {
    byte[] body = text.getBytes(UTF_8);
    http.getResponseHeaders().set("Content-Type", type);
    if (http.getRequestMethod().equals("HEAD")) {
      http.sendResponseHeaders(status, -1);
    } else {
      http.sendResponseHeaders(status, body.length);
      http.getResponseBody().write(body);
    }
  }
}

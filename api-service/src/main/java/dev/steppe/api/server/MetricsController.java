package dev.steppe.api.server;

import dev.steppe.api.platform.auth.Allow;
import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.auth.Who;
import dev.steppe.api.platform.db.Commits;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.task.ResourceUsages;
import dev.steppe.core.acl.Capability;
import dev.steppe.core.acl.Privilege;
import dev.steppe.wire.cluster.MetricsBuilder;
import dev.steppe.wire.cluster.MetricsSummary;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Statistic;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Cluster")
class MetricsController {
  private final List<MetricSource> sources;
  private final PrometheusMeterRegistry registry;
  private final ResourceUsages usages;
  private final Members members;
  private final LocalServer self;
  private final Commits commits;
  private final Clock clock;

  MetricsController(
      List<MetricSource> sources,
      PrometheusMeterRegistry registry,
      ResourceUsages usages,
      Members members,
      LocalServer self,
      Commits commits,
      Clock clock) {
    this.sources = sources;
    this.registry = registry;
    this.usages = usages;
    this.members = members;
    this.self = self;
    this.commits = commits;
    this.clock = clock;
  }

  @Operation(
      summary =
          "Read the metrics of the server and the cluster, or of one node, under Nomad's names")
  @ApiResponse(
      responseCode = "200",
      description = "The metrics, as JSON unless `format` says otherwise.",
      content =
          @Content(
              mediaType = MediaType.APPLICATION_JSON_VALUE,
              schema = @Schema(implementation = MetricsSummary.class)))
  @Allow(Who.AGENT_READERS)
  @GetMapping("/v1/metrics")
  ResponseEntity<Object> getMetrics(
      @RequestParam(defaultValue = "") String format,
      @RequestParam(name = "node_id", required = false) @Nullable UUID node,
      @RequestParam(defaultValue = "false") boolean cluster,
      Caller caller)
      throws InterruptedException {
    boolean text = format.equals("prometheus");
    if (!text && !format.isEmpty()) {
      throw Refusal.invalid("format must be prometheus, or absent for JSON.");
    }
    MetricsSummary metrics = node == null ? ofServer(caller, cluster, !text) : ofNode(node, caller);
    return text
        ? ResponseEntity.ok()
            .contentType(MediaType.parseMediaType(MetricsSummary.PROMETHEUS_TYPE))
            .body((node == null ? registry.scrape() : "") + metrics.toPrometheus())
        : ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(metrics);
  }

  private MetricsSummary ofServer(Caller caller, boolean cluster, boolean withMeters) {
    var metrics = new MetricsBuilder();
    if (withMeters) {
      registry.getMeters().forEach(meter -> add(meter, metrics));
    }
    // Dashboards sum over the servers, since in Nomad only the leader describes the cluster.
    if (cluster || members.comesFirst()) {
      commits.snapshot(() -> {
        sources.forEach(source -> source.addTo(metrics, caller, self.member().host()));
        return metrics;
      });
    }
    return metrics.build(clock.instant());
  }

  private MetricsSummary ofNode(UUID node, Caller caller) throws InterruptedException {
    caller.require(Privilege.NODE_READ);
    MetricsSummary all = usages.metricsOf(node);
    return new MetricsSummary(
        all.timestamp(),
        all.gauges().stream()
            .filter(gauge -> {
              String namespace = gauge.labels().get("namespace");
              return namespace == null || caller.can(Capability.READ_JOB, namespace);
            })
            .toList());
  }

  private static void add(Meter meter, MetricsBuilder metrics) {
    Map<String, String> labels = new TreeMap<>();
    meter.getId().getTags().forEach(tag -> labels.put(tag.getKey(), tag.getValue()));
    meter
        .measure()
        .forEach(reading -> {
          if (reading.getStatistic() == Statistic.VALUE && Double.isFinite(reading.getValue())) {
            metrics.labelled(labels).gauge(meter.getId().getName(), reading.getValue());
          } else if (reading.getStatistic() == Statistic.COUNT
              && Double.isFinite(reading.getValue())) {
            metrics.labelled(labels).counter(meter.getId().getName(), reading.getValue());
          }
        });
  }
}

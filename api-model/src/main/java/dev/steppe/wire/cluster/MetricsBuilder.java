package dev.steppe.wire.cluster;

import dev.steppe.core.cluster.NodeProfile;
import dev.steppe.jobspec.job.Job;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Collects the series of one scrape, with the labels that Nomad gives jobs and nodes. */
public final class MetricsBuilder {
  private static final DateTimeFormatter GO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss '+0000 UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final List<MetricsSummary.GaugeValue> values = new ArrayList<>();

  /** Adds values that have the same labels. */
  public final class Series {
    private final Map<String, String> labels;

    private Series(Map<String, String> labels) {
      this.labels = labels;
    }

    public Series with(String label, String value) {
      Map<String, String> more = new TreeMap<>(labels);
      more.put(label, value);
      return new Series(more);
    }

    public Series gauge(String name, Number value) {
      values.add(new MetricsSummary.GaugeValue(name, value.doubleValue(), labels, false));
      return this;
    }

    public Series counter(String name, Number value) {
      values.add(new MetricsSummary.GaugeValue(name, value.doubleValue(), labels, true));
      return this;
    }
  }

  public Series labelled(Map<String, String> labels) {
    return new Series(labels);
  }

  public Series ofJob(Job job, String host) {
    Series series =
        labelled(Map.of("host", host)).with("namespace", job.namespace()).with("job", job.id());
    return job.parentId().isEmpty() ? series : series.with("parent_id", job.parentId());
  }

  public Series ofNode(UUID id, NodeProfile node) {
    return labelled(Map.of("host", node.name()))
        .with("node_id", id.toString())
        .with("datacenter", node.datacenter())
        .with("node_pool", node.pool())
        .with("node_class", node.nodeClass().isEmpty() ? "none" : node.nodeClass());
  }

  public MetricsSummary build(Instant now) {
    return new MetricsSummary(GO_TIME.format(now), List.copyOf(values));
  }
}

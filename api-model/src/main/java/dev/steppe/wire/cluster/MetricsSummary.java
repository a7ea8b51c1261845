package dev.steppe.wire.cluster;

import dev.steppe.wire.json.Wire;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Metrics in Nomad's shape. All are gauges there, since its counters start afresh every ten
 * seconds.
 */
@Wire
public record MetricsSummary(
    String timestamp,
    List<GaugeValue> gauges,
    List<Object> counters,
    List<Object> samples,
    List<Object> points) {
  public static final String PROMETHEUS_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final Pattern NOT_IN_NAMES = Pattern.compile("\\W");

  /** One series. A {@code cumulative} one only grows, and is a counter to Prometheus. */
  @Wire
  public record GaugeValue(
      String name, double value, Map<String, String> labels, boolean cumulative) {}

  public MetricsSummary(String timestamp, List<GaugeValue> gauges) {
    this(timestamp, gauges, List.of(), List.of(), List.of());
  }

  /** In Prometheus's text format. */
  public String toPrometheus() {
    var text = new StringBuilder();
    gauges.stream()
        .collect(
            Collectors.groupingBy(
                gauge -> identifier(gauge.name()), TreeMap::new, Collectors.toList()))
        .forEach((name, family) -> {
          text.append("# TYPE ")
              .append(name)
              .append(family.getFirst().cumulative() ? " counter\n" : " gauge\n");
          family.forEach(series ->
              text.append(name)
                  .append(labels(series))
                  .append(' ')
                  .append(series.value())
                  .append('\n'));
        });
    return text.toString();
  }

  private static String labels(GaugeValue series) {
    return series.labels().entrySet().stream()
        .map(label ->
            identifier(label.getKey())
                + "=\""
                + label.getValue().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
                + '"')
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static String identifier(String name) {
    return NOT_IN_NAMES.matcher(name).replaceAll("_");
  }
}

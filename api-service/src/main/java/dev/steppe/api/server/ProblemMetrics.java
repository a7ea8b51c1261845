package dev.steppe.api.server;

import dev.steppe.api.platform.auth.Caller;
import dev.steppe.api.platform.web.NamespaceScope;
import dev.steppe.api.problem.ProblemSurvey;
import dev.steppe.core.cluster.Problem;
import dev.steppe.wire.cluster.MetricsBuilder;
import dev.steppe.wire.json.WireNames;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** How many present problems there are of each kind, by job. Those of a node alone have no job. */
@Component
class ProblemMetrics implements MetricSource {
  private final ProblemSurvey survey;

  ProblemMetrics(ProblemSurvey survey) {
    this.survey = survey;
  }

  @Override
  public void addTo(MetricsBuilder metrics, Caller caller, String host) {
    ProblemSurvey.visibleTo(caller, survey.ofCluster(NamespaceScope.ALL)).stream()
        .collect(
            Collectors.groupingBy(
                problem -> labels(problem, host), LinkedHashMap::new, Collectors.counting()))
        .forEach((labels, count) -> metrics.labelled(labels).gauge("steppe.problems", count));
  }

  private static Map<String, String> labels(Problem problem, String host) {
    Map<String, String> labels =
        new TreeMap<>(
            Map.of(
                "host",
                host,
                "kind",
                WireNames.of(problem.kind()),
                "fault",
                String.valueOf(problem.kind().isFault())));
    if (problem.job() == null) {
      labels.put("node_id", String.valueOf(problem.node()));
    } else {
      labels.putAll(Map.of("namespace", problem.job().namespace(), "job", problem.job().id()));
    }
    return labels;
  }
}

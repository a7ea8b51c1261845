package dev.steppe.api.evaluation;

import dev.steppe.api.platform.db.Stored;
import dev.steppe.core.schedule.Outcome;
import dev.steppe.wire.evaluation.EvaluationView;
import dev.steppe.wire.evaluation.PlacementMetrics;
import dev.steppe.wire.json.WireJson;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Puts evaluations into Nomad's shape. */
public final class EvaluationViews {
  private EvaluationViews() {}

  public static EvaluationView of(Stored<Evaluation> stored) {
    Evaluation evaluation = stored.value();
    Map<String, PlacementMetrics> failed = new TreeMap<>();
    Map<String, Integer> queued = new TreeMap<>();
    evaluation
        .unplaced()
        .forEach((group, unplaced) -> {
          // Clients would report a failure, though the room is on its way.
          if (!unplaced.preempting()) {
            failed.put(group, PlacementFailureViews.metrics(unplaced.failure(), unplaced.count()));
          }
          queued.put(group, unplaced.count());
        });
    return new EvaluationView(
        evaluation.id().toString(),
        evaluation.job().namespace(),
        evaluation.job().id(),
        evaluation.type().wireName(),
        evaluation.priority(),
        evaluation.trigger().wireName(),
        evaluation.status().wireName(),
        description(evaluation),
        Objects.toString(evaluation.deployment(), ""),
        Objects.toString(evaluation.blocked(), ""),
        Objects.toString(evaluation.previous(), ""),
        evaluation.jobModifyIndex(),
        failed.isEmpty() ? null : failed,
        queued,
        stored.createIndex(),
        stored.modifyIndex(),
        WireJson.unixNanos(stored.createdAt()),
        WireJson.unixNanos(stored.modifiedAt()));
  }

  private static String description(Evaluation evaluation) {
    if (evaluation.unplaced().values().stream().anyMatch(Outcome.Unplaced::preempting)) {
      return "waiting for jobs of lower priority to make room";
    }
    return evaluation.status() == Evaluation.Status.BLOCKED ? "waiting for room" : "";
  }
}

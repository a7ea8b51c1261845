package dev.steppe.client;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.evaluation.EvaluationView;
import java.util.List;

/** Evaluations. */
public record EvaluationsApi(Transport http) {
  public Query<List<EvaluationView>> list() {
    return http.list(ApiPath.of("evaluations"), EvaluationView.class);
  }

  public Query<EvaluationView> info(String id) {
    return http.query(ApiPath.of("evaluation/{}", id), EvaluationView.class);
  }

  public Query<List<AllocationView>> allocations(String id) {
    return http.list(ApiPath.of("evaluation/{}/allocations", id), AllocationView.class);
  }
}

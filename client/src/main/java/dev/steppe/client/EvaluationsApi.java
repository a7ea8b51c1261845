package dev.steppe.client;

import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.evaluation.EvaluationView;
import java.util.List;

/** Evaluations. */
public record EvaluationsApi(Transport http) {
  public ApiQuery<List<EvaluationView>> list() {
    return http.list(ApiPath.of("evaluations"), EvaluationView.class);
  }

  public ApiQuery<EvaluationView> info(String id) {
    return http.query(ApiPath.of("evaluation/{}", id), EvaluationView.class);
  }

  public ApiQuery<List<AllocationView>> allocations(String id) {
    return http.list(ApiPath.of("evaluation/{}/allocations", id), AllocationView.class);
  }
}

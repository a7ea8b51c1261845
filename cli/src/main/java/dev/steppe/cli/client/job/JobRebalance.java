package dev.steppe.cli.client.job;

import dev.steppe.client.Response;
import dev.steppe.wire.job.RebalanceRequest;
import dev.steppe.wire.plan.OperationPlanRequest;
import dev.steppe.wire.plan.PlanResponse;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
    name = "rebalance",
    description =
        "Move the fewest instances that restore a job's spreads and affinities, in turns.")
final class JobRebalance extends TurnsCommand {
  @Override
  OperationPlanRequest planRequest(String id) {
    return new OperationPlanRequest(null, null, null, null, null, null, new RebalanceRequest(null));
  }

  @Override
  Optional<String> begin(String id) {
    Response<PlanResponse> planned = api.jobs().plan(id, planRequest(id));
    if (plan.format.print(screen, id, planned) == 0) {
      return Optional.empty();
    }
    screen.line();
    api.jobs().rebalance(id, new RebalanceRequest(planned.value().planDigest()));
    return Optional.of("Rebalanced job \"%s\".".formatted(id));
  }

  @Override
  String reason() {
    return "rebalanced";
  }
}

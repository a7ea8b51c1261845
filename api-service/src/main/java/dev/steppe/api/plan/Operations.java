package dev.steppe.api.plan;

import dev.steppe.api.job.JobCommand;
import dev.steppe.api.platform.error.Refusal;
import dev.steppe.api.platform.web.RequestFields;
import dev.steppe.core.periodic.Dispatch;
import dev.steppe.core.schedule.Command;
import dev.steppe.wire.plan.OperationPlanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the operations on a job that can be planned. */
public final class Operations {
  private Operations() {}

  public static JobCommand command(OperationPlanRequest request) {
    List<JobCommand> asked = new ArrayList<>();
    Optional.ofNullable(request.scale())
        .map(scale ->
            new Command.Scale(
                RequestFields.required(scale.group(), "Scale.Group"),
                RequestFields.required(scale.count(), "Scale.Count"),
                scale.policyOverride()))
        .ifPresent(scale -> asked.add(new JobCommand.Scale(scale)));
    Optional.ofNullable(request.stop())
        .ifPresent(stop -> asked.add(new JobCommand.Stop(stop.noShutdownDelay(), stop.purge())));
    Optional.ofNullable(request.revert())
        .map(revert -> RequestFields.required(revert.jobVersion(), "Revert.JobVersion"))
        .ifPresent(version -> asked.add(new JobCommand.Revert(version)));
    if (request.redeploy() != null) {
      asked.add(new JobCommand.Plain(new Command.Redeploy()));
    }
    Optional.ofNullable(request.dispatch())
        .map(child ->
            new Dispatch(
                RequestFields.text(child.payload()),
                RequestFields.map(child.meta()),
                "",
                child.priority()))
        .ifPresent(dispatch -> asked.add(new JobCommand.DispatchChild(dispatch, "")));
    Optional.ofNullable(request.restart()).map(JobCommand::restart).ifPresent(asked::add);
    if (request.rebalance() != null) {
      asked.add(new JobCommand.Plain(new Command.Rebalance()));
    }
    if (asked.size() != 1) {
      throw Refusal.invalid(
          "The request needs exactly one of Scale, Stop, Revert, Redeploy, Dispatch, Restart and Rebalance.");
    }
    return asked.getFirst();
  }
}

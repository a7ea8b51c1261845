package dev.steppe.cli.client.job;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.plan.ProposeCommand;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.plan.OperationPlanRequest;
import dev.steppe.wire.proposal.ProposeRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether an operation is only proposed. */
final class ProposeFlag {
  @Option(
      names = "-propose",
      paramLabel = "MESSAGE",
      description = "Change nothing, but store the plan for someone else to approve.")
  @Nullable String message;

  boolean isGiven() {
    return message != null;
  }

  /** Returns the exit code. */
  int propose(
      SteppeClient api,
      Screen screen,
      String job,
      OperationPlanRequest operation,
      @Nullable Long checkIndex) {
    return ProposeCommand.propose(
        api,
        screen,
        job,
        ProposeRequest.of(Objects.requireNonNull(message), job, operation, checkIndex));
  }
}

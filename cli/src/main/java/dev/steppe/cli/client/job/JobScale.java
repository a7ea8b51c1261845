package dev.steppe.cli.client.job;

import dev.steppe.client.ClientException;
import dev.steppe.wire.job.JobWriteResponse;
import dev.steppe.wire.job.ScaleRequest;
import dev.steppe.wire.plan.OperationPlanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "scale", description = "Change a group's count.")
final class JobScale extends JobActions.Plannable {
  @Parameters(
      index = "1..2",
      arity = "1..2",
      paramLabel = "[GROUP] COUNT",
      hideParamSyntax = true,
      description = "The group may be left out if the job has only one.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "-check-index",
      paramLabel = "INDEX",
      description = "Go ahead only if the job's modify index is this.")
  long checkIndex;

  @Override
  JobWriteResponse write(String id) {
    int count = count();
    return api.jobs()
        .scale(
            id,
            new ScaleRequest(
                count,
                Map.of("Job", id, "Group", group(id)),
                "scaled with the steppe command",
                Map.of(),
                false,
                false,
                checkIndex,
                null));
  }

  @Override
  OperationPlanRequest operation(String id) {
    int count = count();
    return OperationPlanRequest.of(
        new OperationPlanRequest.ScaleOperation(group(id), count, false));
  }

  @Override
  @Nullable Long requiredIndex() {
    return checkIndex == 0 ? null : checkIndex;
  }

  private int count() {
    String count = arguments.getLast();
    if (!count.matches("\\d{1,9}")) {
      throw new ClientException(
          "The count must be a whole number from 0 up, not \"%s\".".formatted(count));
    }
    return Integer.parseInt(count);
  }

  private String group(String id) {
    return arguments.size() == 2 ? arguments.getFirst() : onlyGroup(id);
  }

  private String onlyGroup(String id) {
    Set<String> groups = api.jobs().scaleStatus(id).get().taskGroups().keySet();
    if (groups.size() != 1) {
      throw new ClientException(
          "Job \"%s\" has several groups. Name one before the count: %s"
              .formatted(id, String.join(", ", groups)));
    }
    return groups.iterator().next();
  }
}

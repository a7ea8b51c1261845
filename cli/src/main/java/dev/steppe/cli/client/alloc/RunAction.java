package dev.steppe.cli.client.alloc;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.client.ClientException;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.job.ActionView;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe job action}. */
@Command(
    name = "action",
    description = "Run one of a job's actions inside its task, and exit with its code.")
public final class RunAction extends ClientCommand {
  @Parameters(paramLabel = "ACTION", description = "The label of its action block.")
  String name = "";

  @Option(names = "-job", paramLabel = "JOB", required = true, description = "The job that has it.")
  String job = "";

  @Option(
      names = "-alloc",
      paramLabel = "ALLOCATION",
      description = "Where to run it. Default: the newest that runs.")
  String allocation = "";

  @Option(
      names = "-group",
      paramLabel = "GROUP",
      description = "Needed if several have the action.")
  String group = "";

  @Option(names = "-task", paramLabel = "TASK", description = "Needed if several have the action.")
  String task = "";

  @Mixin SessionFlags session = new SessionFlags();

  @Override
  protected int run() {
    String id = PrefixLookup.job(api, job);
    AllocationView given = allocation.isEmpty() ? null : PrefixLookup.allocation(api, allocation);
    if (given != null && !given.jobId().equals(id)) {
      throw new ClientException(
          "Allocation %s is not one of job \"%s\".".formatted(allocation, id));
    }
    ActionView action = find(id, given == null ? group : given.taskGroup());
    AllocationView where =
        given == null ? AllocationChoice.ofJob(api, id, action.taskGroupName()) : given;
    return session.attend((terminal, out, err) ->
        api.allocations().action(where, action.taskName(), terminal, name, out, err));
  }

  private ActionView find(String id, String inGroup) {
    List<ActionView> all = api.jobs().actions(id).get();
    List<ActionView> found =
        all.stream()
            .filter(each -> each.name().equals(name))
            .filter(each -> inGroup.isEmpty() || each.taskGroupName().equals(inGroup))
            .filter(each -> task.isEmpty() || each.taskName().equals(task))
            .toList();
    if (found.isEmpty()) {
      throw new ClientException(
          "Job \"%s\" has no action \"%s\"%s. It has:%s"
              .formatted(
                  id,
                  name,
                  inGroup.isEmpty() && task.isEmpty() ? "" : " there",
                  all.isEmpty() ? " none." : list(all)));
    }
    if (found.size() > 1) {
      throw new ClientException("Several tasks have that action. Choose one:" + list(found));
    }
    return found.getFirst();
  }

  private static String list(List<ActionView> actions) {
    return actions.stream()
        .map(each ->
            "\n  -group %s -task %s %s"
                .formatted(each.taskGroupName(), each.taskName(), each.name()))
        .collect(Collectors.joining());
  }
}

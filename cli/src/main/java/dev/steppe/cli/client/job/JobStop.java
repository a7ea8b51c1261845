package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.client.ApiException;
import dev.steppe.client.ApiQuery;
import dev.steppe.client.ClientException;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.node.NodeView;
import dev.steppe.wire.plan.OperationPlanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "stop", description = "Stop jobs. Their history is kept unless they are purged.")
final class JobStop extends ClientCommand {
  @Parameters(arity = "1..*", paramLabel = "JOB", description = "Its ID, or the start of it.")
  List<String> prefixes = new ArrayList<>();

  @Option(names = "-purge", description = "Also forget the job and its history.")
  boolean purge;

  @Option(names = "-no-shutdown-delay", description = "Skip the shutdown delay.")
  boolean noShutdownDelay;

  @Option(names = "-yes", description = "Do not ask when only the start of an ID was given.")
  boolean yes;

  @Option(names = "-detach", description = "Return at once, without waiting for the tasks to exit.")
  boolean detach;

  @Mixin ProposeFlag proposal = new ProposeFlag();
  @Mixin PlanFlag plan = new PlanFlag();

  @Override
  protected int run() {
    boolean onlyPlan = plan.isGiven("-propose", proposal.isGiven());
    // All are found before any is stopped, so that a slip in one name stops nothing.
    List<String> jobs =
        prefixes.stream()
            .map(prefix ->
                onlyPlan
                    ? PrefixLookup.job(api, prefix)
                    : confirmed(prefix, PrefixLookup.job(api, prefix)))
            .distinct()
            .toList();
    var stop =
        OperationPlanRequest.of(new OperationPlanRequest.StopOperation(noShutdownDelay, purge));
    if (onlyPlan) {
      int worst = 0;
      for (String job : jobs) {
        worst =
            Math.max(worst, plan.format.printStop(screen, job, purge, api.jobs().plan(job, stop)));
      }
      return worst;
    }
    if (proposal.isGiven()) {
      jobs.forEach(job -> proposal.propose(api, screen, job, stop, null));
      return 0;
    }
    for (String job : jobs) {
      List<AllocationView> alive =
          api.jobs().allocations(job).get().stream().filter(JobStop::isAlive).toList();
      var stopped = api.jobs().stop(job, purge, noShutdownDelay);
      if (detach) {
        screen.line("Evaluation ID: ", stopped.evalId());
      } else {
        awaitExit(alive);
        screen.line("Job \"%s\" is stopped%s.".formatted(job, purge ? " and purged" : ""));
      }
    }
    return 0;
  }

  private String confirmed(String prefix, String job) {
    if (!job.equals(prefix) && !yes && !screen.confirms("Stop job \"%s\"?".formatted(job))) {
      throw new ClientException(
          "Nothing was stopped. To stop \"%s\", give its whole ID, or -yes.".formatted(job));
    }
    return job;
  }

  private void awaitExit(List<AllocationView> allocations) {
    if (!allocations.isEmpty()) {
      screen.line(
          "Waiting for %s to exit.".formatted(Phrases.count(allocations.size(), "allocation")));
    }
    for (AllocationView allocation : allocations) {
      try {
        // A purged job is no longer evaluated, so its allocation on a silent node would never end.
        ApiQuery<NodeView> node = api.nodes().info(allocation.nodeId());
        api.allocations()
            .info(allocation.id())
            .until(now -> !isAlive(now) || !node.get().status().equals("ready"));
      } catch (ApiException e) {
        if (!e.isNotFound()) {
          throw e;
        }
      }
    }
  }

  static boolean isAlive(AllocationView allocation) {
    return Set.of("pending", "running").contains(allocation.clientStatus());
  }
}

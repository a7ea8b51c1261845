package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.output.AllocationTable;
import dev.steppe.cli.client.rollout.DeploymentText;
import dev.steppe.client.ClientException;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.deployment.DeploymentView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that list one kind of a job's objects. */
final class JobLists {
  private JobLists() {}

  @Command(name = "allocs", description = "List a job's allocations.")
  static final class Allocs extends ReadCommand {
    @Mixin JobArgument job = new JobArgument();

    @Override
    protected int run() {
      return show(api.jobs().allocations(job.id(api)), all -> AllocationTable.print(screen, all));
    }
  }

  @Command(name = "deployments", description = "List a job's deployments.")
  static final class Deployments extends ReadCommand {
    @Mixin JobArgument job = new JobArgument();

    @Option(names = "-latest", description = "Show only the latest, in full.")
    boolean latest;

    @Override
    protected int run() {
      String id = job.id(api);
      if (!latest) {
        return show(api.jobs().deployments(id), all -> DeploymentText.list(screen, all));
      }
      return show(
          api.deployments().info(latestDeployment(api, id).id()),
          found -> DeploymentText.detail(screen, found));
    }
  }

  static DeploymentView latestDeployment(SteppeClient api, String job) {
    return api.jobs()
        .latestDeployment(job)
        .find()
        .orElseThrow(() -> new ClientException("Job \"%s\" has no deployment.".formatted(job)));
  }
}

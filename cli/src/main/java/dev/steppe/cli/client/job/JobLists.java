package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientException;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.cli.client.alloc.AllocationTable;
import dev.steppe.cli.client.api.Api;
import dev.steppe.cli.client.api.ApiPath;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.rollout.DeploymentText;
import dev.steppe.wire.allocation.AllocationView;
import dev.steppe.wire.deployment.DeploymentView;
import java.util.List;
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
    protected int run(Api api, Screen screen) {
      return show(
          api,
          screen,
          ApiPath.of("job/{}/allocations", job.id(api)),
          AllocationView[].class,
          all -> AllocationTable.print(screen, List.of(all)));
    }
  }

  @Command(name = "deployments", description = "List a job's deployments.")
  static final class Deployments extends ReadCommand {
    @Mixin JobArgument job = new JobArgument();

    @Option(names = "-latest", description = "Show only the latest, in full.")
    boolean latest;

    @Override
    protected int run(Api api, Screen screen) {
      String id = job.id(api);
      if (!latest) {
        return show(
            api,
            screen,
            ApiPath.of("job/{}/deployments", id),
            DeploymentView[].class,
            all -> DeploymentText.list(screen, all));
      }
      return show(
          api,
          screen,
          ApiPath.of("deployment/{}", latestDeployment(api, id).id()),
          DeploymentView.class,
          found -> DeploymentText.detail(screen, found));
    }
  }

  static DeploymentView latestDeployment(Api api, String job) {
    return api.find(ApiPath.of("job/{}/deployment", job), DeploymentView.class)
        .orElseThrow(() -> new ClientException("Job \"%s\" has no deployment.".formatted(job)));
  }
}

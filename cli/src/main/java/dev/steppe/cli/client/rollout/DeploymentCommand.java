package dev.steppe.cli.client.rollout;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.cli.client.ReadCommand;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.deployment.PauseRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe deployment}. */
@Command(
    name = "deployment",
    description = "Watch and steer rollouts.",
    subcommands = {
      DeploymentCommand.ListAll.class,
      DeploymentCommand.Status.class,
      DeploymentCommand.Promote.class,
      DeploymentCommand.Pause.class,
      DeploymentCommand.Resume.class,
      DeploymentCommand.Fail.class
    })
public final class DeploymentCommand {

  @Command(name = "list", description = "List deployments.")
  static final class ListAll extends ReadCommand {
    @Override
    protected int run() {
      return show(api.deployments().list(), all -> DeploymentText.list(screen, all));
    }
  }

  @Command(name = "status", description = "Show a deployment.")
  static final class Status extends ReadCommand {
    @Parameters(paramLabel = "DEPLOYMENT", description = "Its ID, or the start of it.")
    String prefix = "";

    @Option(names = "-monitor", description = "Follow it until it ends; exit 1 unless it succeeds.")
    boolean monitor;

    @Override
    protected int run() {
      String id = PrefixLookup.deployment(api, prefix).id();
      if (monitor) {
        return new DeploymentMonitor(api, screen).follow(id) ? 0 : 1;
      }
      return show(api.deployments().info(id), found -> DeploymentText.detail(screen, found));
    }
  }

  /** A command that changes one deployment. */
  abstract static class Action extends ClientCommand {
    @Parameters(paramLabel = "DEPLOYMENT", description = "Its ID, or the start of it.")
    String prefix = "";

    abstract int act(DeploymentView deployment);

    @Override
    protected final int run() {
      return act(PrefixLookup.deployment(api, prefix));
    }
  }

  @Command(name = "promote", description = "Promote a deployment's canaries.")
  static final class Promote extends Action {
    @Mixin PromoteFlags flags = new PromoteFlags();

    @Override
    int act(DeploymentView deployment) {
      return flags.promote(api, screen, deployment);
    }
  }

  @Command(name = "pause", description = "Pause a deployment, and its deadlines.")
  static final class Pause extends Action {
    @Override
    int act(DeploymentView deployment) {
      api.deployments().pause(deployment.id(), new PauseRequest(true));
      screen.line("Deployment %s is paused.".formatted(screen.id(deployment.id())));
      return 0;
    }
  }

  @Command(name = "resume", description = "Resume a paused deployment.")
  static final class Resume extends Action {
    @Mixin FollowFlags follow = new FollowFlags();

    @Override
    int act(DeploymentView deployment) {
      var resumed = api.deployments().pause(deployment.id(), new PauseRequest(false));
      screen.line("Deployment %s is resumed.".formatted(screen.id(deployment.id())));
      return follow.follow(api, screen, resumed.evalId());
    }
  }

  @Command(
      name = "fail",
      description = "Fail a deployment, and revert the job if it asks for that.")
  static final class Fail extends Action {
    @Mixin FollowFlags follow = new FollowFlags();

    @Override
    int act(DeploymentView deployment) {
      var failed = api.deployments().fail(deployment.id());
      screen.line(
          "Deployment %s is marked as failed.".formatted(screen.id(deployment.id())),
          failed.revertedJobVersion() == null
              ? ""
              : " Reverting to version %d.".formatted(failed.revertedJobVersion()));
      return follow.follow(api, screen, failed.evalId());
    }
  }
}

package dev.steppe.cli.client.rollout;

import dev.steppe.cli.client.output.Screen;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.deployment.DeploymentView;
import dev.steppe.wire.deployment.PromoteRequest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which canaries to promote, and whether to watch what follows. */
public final class PromoteFlags {
  @Option(
      names = "-group",
      paramLabel = "NAME",
      description = "Promote only this group. May be repeated.")
  List<String> groups = new ArrayList<>();

  @Mixin FollowFlags follow = new FollowFlags();

  public int promote(SteppeClient api, Screen screen, DeploymentView deployment) {
    var promoted =
        api.deployments().promote(deployment.id(), new PromoteRequest(groups.isEmpty(), groups));
    screen.line("Promoted the canaries of job \"%s\".".formatted(deployment.jobId()));
    return follow.follow(api, screen, promoted.evalId());
  }
}

package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.InputFiles;
import dev.steppe.cli.client.rollout.FollowFlags;
import dev.steppe.wire.job.RegisterRequest;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code steppe job apply}. */
@Command(name = "apply", description = "Carry out a saved plan, or nothing if it no longer holds.")
public final class ApplyCommand extends ClientCommand {
  @Parameters(paramLabel = "PLAN", description = "A file from `steppe job plan -out PLAN FILE`.")
  String file = "";

  @Mixin FollowFlags follow = new FollowFlags();

  @Override
  protected int run() {
    RegisterRequest request = SavedPlan.read(InputFiles.text(file));
    JsonNode planned = Objects.requireNonNull(request.job()).json();
    String job = planned.path("ID").asString();
    api = api.in(planned.path("Namespace").asString(""));
    return follow.afterWrite(api, screen, job, api.jobs().register(request));
  }
}

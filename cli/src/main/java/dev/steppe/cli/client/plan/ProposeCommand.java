package dev.steppe.cli.client.plan;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.jobfile.SubmitFlags;
import dev.steppe.cli.client.output.Screen;
import dev.steppe.cli.client.output.Span;
import dev.steppe.client.SteppeClient;
import dev.steppe.wire.proposal.ProposalView;
import dev.steppe.wire.proposal.ProposeRequest;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code steppe job propose}. */
@Command(
    name = "propose",
    description = "Store the plan of a job file, for someone else to approve.")
public final class ProposeCommand extends ClientCommand {
  @Parameters(paramLabel = "FILE", description = "A job in HCL or JSON, or - for standard input.")
  String file = "";

  @Option(
      names = {"-message", "-m"},
      required = true,
      paramLabel = "TEXT",
      description = "Why, in one line.")
  String message = "";

  @Mixin JobFileFlags jobFile = new JobFileFlags();
  @Mixin SubmitFlags submit = new SubmitFlags();

  @Override
  protected int run() {
    LocalJob job = jobFile.read(file).placedBy(api);
    job.check().forEach(screen::warn);
    return propose(
        api.in(job.namespace()),
        screen,
        job.id(),
        ProposeRequest.of(message, submit.register(job, null)));
  }

  /** Proposes, and prints the plan and its link. */
  public static int propose(SteppeClient api, Screen screen, String job, ProposeRequest request) {
    ProposalView made = api.proposals().propose(request).proposal();
    if (made == null) {
      screen.line(Span.good("Job \"%s\": no changes.".formatted(job)), " Nothing was proposed.");
      return 0;
    }
    PlanReport.of(job, Objects.requireNonNull(made.review()).plan(), screen.verbose())
        .print(screen);
    screen.line();
    screen.line(
        "Proposal %s is %s: %s"
            .formatted(screen.id(made.id()), made.status(), api.proposals().link(made.id())));
    return 0;
  }
}

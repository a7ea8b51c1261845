package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.jobfile.SubmitFlags;
import dev.steppe.cli.client.output.Phrases;
import dev.steppe.cli.client.rollout.FollowFlags;
import dev.steppe.core.periodic.PeriodicSchedule;
import java.time.Instant;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Run a job file, and follow its rollout.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done, or nothing to do.",
      "1:Error, or the deployment did not succeed.",
      "2:Some instances wait for room."
    })
final class JobRun extends ClientCommand {
  @Parameters(paramLabel = "FILE", description = "A job in HCL or JSON, or - for standard input.")
  String file = "";

  @Mixin JobFileFlags jobFile = new JobFileFlags();
  @Mixin SubmitFlags submit = new SubmitFlags();
  @Mixin FollowFlags follow = new FollowFlags();

  @Option(names = "-json", description = "Insist that FILE is the API's JSON.")
  boolean json;

  @Option(names = "-output", description = "Print the job as the API's JSON, and submit nothing.")
  boolean output;

  @Override
  protected int run() {
    LocalJob job = jobFile.read(file).requireJsonIf(json).placedBy(api);
    api = api.in(job.namespace());
    if (output) {
      screen.json(Map.of("Job", job.document()));
      return 0;
    }
    job.check().forEach(screen::warn);
    int exitCode =
        follow.afterWrite(api, screen, job.id(), api.jobs().register(submit.register(job, null)));
    PeriodicSchedule.next(job.file().job(), Instant.now())
        .ifPresent(next -> screen.line("The next launch is at %s.".formatted(Phrases.time(next))));
    return exitCode;
  }
}

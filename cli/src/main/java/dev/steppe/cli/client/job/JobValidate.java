package dev.steppe.cli.client.job;

import dev.steppe.cli.client.ClientCommand;
import dev.steppe.cli.client.jobfile.JobFileFlags;
import dev.steppe.cli.client.jobfile.LocalJob;
import dev.steppe.cli.client.output.Span;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "validate", description = "Check a job file. This needs no server.")
final class JobValidate extends ClientCommand {
  @Parameters(paramLabel = "FILE", description = "A job in HCL or JSON, or - for standard input.")
  String file = "";

  @Mixin JobFileFlags jobFile = new JobFileFlags();

  @Option(names = "-json", description = "Insist that FILE is the API's JSON.")
  boolean json;

  @Override
  protected int run() {
    LocalJob job = jobFile.read(file).requireJsonIf(json);
    job.check().forEach(screen::warn);
    screen.line(Span.good("Job \"%s\" is valid.".formatted(job.id())));
    return 0;
  }
}

package dev.steppe.cli.client.job;

import dev.steppe.cli.client.PrefixLookup;
import dev.steppe.client.SteppeClient;
import picocli.CommandLine.Parameters;

/** The job that a command is about. */
final class JobArgument {
  @Parameters(index = "0", paramLabel = "JOB", description = "Its ID, or the start of it.")
  String prefix = "";

  String id(SteppeClient api) {
    return PrefixLookup.job(api, prefix);
  }
}
